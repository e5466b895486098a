#!/usr/bin/env bash
# Builds rkit and measures it beside its peers, which micromamba installs from conda-forge, or beside another revision.
# --help lists the names.
#
#   tests/bench/run.sh [--quick] [--against REVISION|FOLDER | --figures] [NAME...]
set -euo pipefail
root=$(dirname "$0")/../..

"$root/share/setup.sh" bench
echo "bench: building rkit" >&2
"$root/share/build.sh" --quiet all bench_kernels bench_round_trip
exec python3 -B "$root/tests/bench/main.py" "$@"
