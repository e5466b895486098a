"""A quick calculation, from start to exit."""

from functools import partial

from bench import milliseconds
from harness import seconds
from robots import UR5
from table import Goal


def run(bench):
    times = []
    for name, model in {"built-in UR5e": ["-m", "ur5e"], "UR5 from its URDF": UR5.options}.items():
        command = ["rdyn", *model, "--q", "0,-90deg,90deg,-90deg,-90deg,0"]
        times.append(bench.measure(f"quick rdyn, {name}", partial(seconds, command), milliseconds, repeats=200))
    bench.claim("the slower start", Goal(max(times) * 1e3, "<=", 5, " ms"))
