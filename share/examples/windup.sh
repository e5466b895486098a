#!/usr/bin/env bash
# Windup: for two seconds the elbow is told to go past its stop at π, and then back to 2.5. An integral that grew
# against the stop holds the joint beyond its new set point until it has unwound.
set -euo pipefail

commands() { jq -nc 'range(800) | {t: (. / 100), q_des: [if . < 200 then 3.5 else 2.5 end]}'; }

# report NAME OPTION...
report() {
  commands | rpd -m ur5e-elbow --sim --mean --q0 3 --gravity-comp --ki 2000 "${@:2}" | jq -sr --arg name "$1" '
    "\($name), seconds until it leaves the stop: \(.[200:] | map(select(.q[0] > 3.14)) | length / 100)",
    "\($name), overshoot towards the stop after a second, in mrad: \(.[300:] | map(.q[0] - 2.5) + [0] | max * 1000 | round)"'
}

report "anti-windup"
report "no anti-windup" --no-anti-windup
