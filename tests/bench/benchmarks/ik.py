"""Inverse kinematics from text to text on one thread, against KDL's LMA with no I/O, on the same reachable poses."""

import json
import math
import random

from bench import Peer
from harness import output, scratch
from peers import kdl
from robots import OTHER_ARMS, PANDA, UR5
from table import Goal


def reachable_poses(robot, count):
    """The poses of joint positions that are uniform within the limits."""
    about, rng = json.loads(output(["rmodel", *robot.options])), random.Random(1)
    ranges = [(-math.pi, math.pi) if None in pair else pair for pair in zip(about["lower"], about["upper"])]
    path = scratch() / f"{robot.name}-poses.jsonl"
    path.write_text("".join(json.dumps({"q": [rng.uniform(*r) for r in ranges]}) + "\n" for _ in range(count)))
    output(["rfk", *robot.options, "-f", robot.frame, "--only", "pos,quat", "-o", path, path])
    return path


def measure(bench, robot, method, goal=None):
    """With a goal, KDL gets the same poses."""
    what, count = f"rik {method}, {robot.name}", bench.size(20000)
    path = reachable_poses(robot, count)
    rik = ["rik", *robot.options, "-f", robot.frame, "--method", method, "--threads", "1", "--quiet", path]
    shares = []

    def kdl_seconds():
        time, share = kdl.solve(robot, path)
        shares.append(share)
        return time

    peer = Peer("KDL LMA", kdl_seconds, goal) if goal else None
    bench.speed(what, rik, count, "poses", peer, allow=1)
    solved = output(rik, allow=1).count('"ik"') / count
    bench.claim(f"{what}, solved", Goal(100 * solved, ">=", 99.9, "%"), beside=f"KDL {shares[0]:.1%}" if shares else "")


def run(bench):
    measure(bench, UR5, "analytic", goal=30)
    measure(bench, UR5, "numeric", goal=20)
    measure(bench, PANDA, "numeric", goal=20)
    for robot in OTHER_ARMS:
        measure(bench, robot, "numeric")
