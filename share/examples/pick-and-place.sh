#!/usr/bin/env bash
# The UR5e and its gripper lift a cube of 40 mm and 0.1 kg by 10 cm, carry it 15 cm, and set it down.
# Only friction holds it. Options go to the simulator: with a grip of 5 N,
#
#   pick-and-place.sh --tau-max 150,150,150,28,28,28,5 --pad-mu 0.09
#
# drops the cube, as the friction is below mg/2F = 0.098.
set -euo pipefail

# Commands are 0.1 s apart. move COUNT X Y Z spreads a step over COUNT of them.
move() { jq -nc --argjson n "$1" --argjson step "[$2, $3, $4]" 'range($n) | {delta_pos: ($step | map(. / $n))}'; }
pause() { move 10 0 0 0; }
grip() { echo "{\"grip\": $1}" && pause; }

commands() {
  move 15 0.0333 0.0081 -0.2379 && pause && grip 0.03 && pause
  move 30 0 0 0.1 && pause && move 30 0.15 0 0 && move 30 0 0 -0.1
  pause && grip 0.1 && move 10 0 0 0.1
}

commands | rsmooth -m ur5e-rg6 --strict |
  rpd -m ur5e-rg6 --sim --mean --gravity-comp --ground --cube 40mm,0.1,-0.1,0.5,0.02 "$@" |
  jq -sr 'def mm: . * 1e4 | round / 10; map(.cube_pos)
    | "lifted, in mm: \(map(.[2]) | max - 0.02 | mm)",
      "off the goal, in mm: \(last | [.[0] - 0.05, .[1] - 0.5, .[2] - 0.02] | map(. * .) | add | sqrt | mm)"'
