"""Peak memory on two threads: its growth with ten times the input, and each kind of verb at ten million records."""

import inputs
from harness import scratch
from robots import TALOS, UR5
from table import Goal

KINDS = {"stateless": "rfk -m planar:1", "causal": "rpd --kp 1 --kd 1 --ki 1 --q-des 0", "look-ahead": "rsmooth diff"}


def run(bench):
    peaks = []
    for robot in (UR5, TALOS):
        for megabytes in (10, 100) if bench.quick else (30, 300):
            path, records = inputs.states(robot, megabytes)
            peaks.append(bench.memory(f"rdyn, {robot.name}, {records:,} records",
                                      ["rdyn", *robot.options, "--threads", "2", path]))
        bench.claim(f"rdyn, {robot.name}, memory at 10x the input", Goal(peaks[-1] / peaks[-2], "<=", 1.1))
    path, records = scratch() / "long.jsonl", bench.size(10_000_000)
    with path.open("w") as file:
        file.writelines(f'{{"episode":{5 * k // records},"t":{k},"q":[0.{k % 997}]}}\n' for k in range(records))
    for kind, command in KINDS.items():
        peaks.append(bench.memory(f"a {kind} verb, {records:,} records",
                                  [*command.split(), "--threads", "2", "--quiet", path]))
    bench.claim("the largest peak of memory", Goal(max(peaks), "<", 64, " MiB"))
