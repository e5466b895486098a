#!/usr/bin/env bash
# Before the humanoid can lift a foot, its centre of mass must be over the other. Here it leans 10 cm to the left in
# three seconds, on the simulated ground, and rdyn balance gives the margin of each way to stand.
set -euo pipefail

# Seen from the pelvis, both feet move to the right.
lean() {
  rfk -m humanoid --q home -f left_foot -f right_foot --only frames |
    jq -c 'range(501) as $k | ([$k / 300, 1] | min | . * . * (3 - 2 * .)) as $share | .t = $k / 100 | .frames[].pos[1] -= 0.1 * $share'
}
motion=$(lean | rik -m humanoid | rpd -m humanoid --sim --ground --mean)

# margin NAME LINE FEET
margin() {
  sed -n "$2p" <<<"$motion" | rdyn balance -m humanoid --contact "$3" | jq -r --arg name "$1" '"\($name), margin in mm: \(.margin * 1000 | round)"'
}

margin "upright, on both feet" 1 left_foot,right_foot
margin "upright, on the left foot" 1 left_foot
margin "leaning, on both feet" 501 left_foot,right_foot
margin "leaning, on the left foot" 501 left_foot
