#!/usr/bin/env bash
# Builds with clang's sanitizers, into build/address and build/thread, and runs tests there.
#
#   tests/sanitize.sh [address] [thread]    # default: both
#
#   address  the unit tests, the fuzz corpora and the command tests, under ASan and UBSan
#   thread   the command tests, and so the threaded runners, under TSan
set -euo pipefail
cd "$(dirname "$0")/.."

# sanitize NAME SANITIZERS TARGET CTEST_OPTION...
sanitize() {
  local build=build/$1 reports=$PWD/build/$1/reports status=0
  cmake -S . -B "$build" -G Ninja -DCMAKE_CXX_COMPILER=clang++ -DCMAKE_BUILD_TYPE=Sanitize -DRKIT_SANITIZE="$2" >/dev/null
  cmake --build "$build" --parallel "$(nproc)" --target "$3"

  # Many tests expect a tool to fail, and would take a report for that. So reports go to files, and any file fails.
  rm -rf "$reports" && mkdir "$reports"
  local options="log_path='$reports/report':print_stacktrace=1"
  # The test of the packages is left out: it is about the build rules, and makes a build of its own.
  ASAN_OPTIONS=$options UBSAN_OPTIONS=$options TSAN_OPTIONS=$options \
    ctest --test-dir "$build" --output-on-failure --no-tests=error --parallel "$(nproc)" \
    --exclude-regex test_packages "${@:4}" || status=$?
  if [[ -n $(ls "$reports") ]]; then
    tail -n +1 "$reports"/* >&2
    return 1
  fi
  return "$status"
}

(($#)) || set -- address thread
share/setup.sh test clang
for name; do
  case $name in
    address) sanitize address address,undefined all ;;
    thread) sanitize thread thread tools/all --tests-regex '^test_' ;;
    *) echo "sanitize: no run named '$name'; there are address and thread" >&2 && exit 2 ;;
  esac
done
