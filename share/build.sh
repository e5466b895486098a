#!/usr/bin/env bash
# Configures build/, and builds the tools named, or all. One that is already configured keeps its generator and
# settings; a new one gets Ninja where it exists, and no tests unless an option asks for them.
#
#   share/build.sh [--quiet] [--configure-only] [-CMAKE_OPTION...] [TOOL...]
set -euo pipefail
cd "$(dirname "$0")/.."

quiet=false compile=true options=() targets=()
if [[ ! -f build/CMakeCache.txt ]]; then
  options+=(-DBUILD_TESTING=OFF)
  if command -v ninja >/dev/null; then export CMAKE_GENERATOR=${CMAKE_GENERATOR:-Ninja}; fi
fi
for argument; do
  case $argument in
    --quiet) quiet=true ;;
    --configure-only) compile=false ;;
    -*) options+=("$argument") ;;
    *) targets+=(--target "$argument") ;;
  esac
done

build() {
  cmake -S . -B build --log-level=WARNING "${options[@]}" || return
  $compile || return 0
  NINJA_STATUS=${NINJA_STATUS:-'[%f/%t, %e s] '} \
    cmake --build build --config Release --parallel "${CMAKE_BUILD_PARALLEL_LEVEL:-$(nproc)}" "${targets[@]}"
}

if ! $quiet; then
  build
elif ! log=$(build 2>&1); then
  echo "$log" >&2
  exit 1
fi
