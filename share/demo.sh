#!/usr/bin/env bash
# Builds the tools that this and the README's examples run, then draws the joint torques that carry 2 kg round a circle
# on the built-in UR5e.
set -euo pipefail
cd "$(dirname "$0")/.."

share/setup.sh
echo "Building five of the tools into build/bin; share/build.sh builds the rest." >&2
share/build.sh rtraj rik rsmooth rdyn rplot >&2
export PATH=$PWD/build/bin:$PATH LC_ALL=C

# One level turn in two seconds at 100 Hz, from where the tool is at home, pointing down.
circle() {
  awk 'BEGIN {
    for (k = 0; k <= 200; k++) {
      angle = atan2(0, -1) * k / 100
      printf "{\"t\":%g,\"pos\":[%.12f,%.12f,0.488],\"quat\":[1,0,0,0]}\n",
        k / 100, -0.133 + 0.1 * sin(angle), 0.392 + 0.1 * cos(angle)
    }
  }'
}

cat <<TEXT
A UR5e carries 2 kg round a circle 20 cm across in 2 s. The path is 201 records like

  $(circle | sed -n 1p)

and "rik -m ur5e | rsmooth diff | rdyn -m ur5e --payload 2 | rplot tau -m ur5e" draws its joint torques.
The tools are in $PWD/build/bin; each has --help.

TEXT
circle | rik -m ur5e | rsmooth diff | rdyn -m ur5e --payload 2 | rplot tau -m ur5e
