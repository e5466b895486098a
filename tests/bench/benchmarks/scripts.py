"""Tools on one thread, against a Python script with orjson and Pinocchio that does the same job."""

from functools import partial
from pathlib import Path

import inputs
from bench import Peer, milliseconds
from harness import scratch, seconds
from peers import environment
from robots import TALOS, UR5

PEER = "the script"


def script(job, robot, path):
    return [environment.prefix() / "bin/python", "-B", Path(__file__).parents[1] / "peers/script.py",
            job, robot.urdf, robot.base, robot.frame, path]


def first_record(path):
    short = scratch() / f"first-{path.name}"
    with path.open() as file:
        short.write_text(file.readline())
    return short


def compare(bench, robot, job, verb, goal):
    path, records = inputs.states(robot, 30, torques=job == "forward")

    def script_seconds():
        """For one record, with the script's start-up left out."""
        return (seconds(script(job, robot, path)) - seconds(script(job, robot, first_record(path)))) / records

    ours = [*verb.split(), *robot.options, "-f", robot.frame, "--threads", "1", path]
    bench.speed(f"{verb}, {robot.name}", ours, records, peer=Peer(PEER, script_seconds, goal),
                repeats=7 if bench.other else 3)


def run(bench):
    for robot, goal in ((UR5, 10), (TALOS, 6)):
        compare(bench, robot, "fk", "rfk", goal)
        compare(bench, robot, "inverse", "rdyn", goal)
        compare(bench, robot, "forward", "rdyn forward", goal)
        compare(bench, robot, "jacobian", "rjac", 4)
    record = first_record(inputs.states(UR5, 10).path)
    quick = ["rdyn", *UR5.options, "--q", "0,-90deg,90deg,-90deg,-90deg,0"]
    peer = Peer(PEER, partial(seconds, script("inverse", UR5, record)), goal=40)
    bench.measure("a quick calculation, start to exit", partial(seconds, quick), milliseconds, peer, repeats=15)
