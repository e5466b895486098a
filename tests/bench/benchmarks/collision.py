"""Collisions and distances from text to text on one thread, against Pinocchio and coal with no I/O."""

import json
import random

from bench import Peer
from harness import output, scratch
from peers import coal
from robots import PANDA, UR5
from table import Goal


def random_postures(robot, count):
    """Uniform within the limits. Returns them, and their file."""
    about, rng = json.loads(output(["rmodel", *robot.options])), random.Random(1)
    postures = [[rng.uniform(*limits) for limits in zip(about["lower"], about["upper"])] for _ in range(count)]
    path = scratch() / f"{robot.name}-{count}-postures.jsonl"
    path.write_text("".join(json.dumps({"q": q}, separators=(",", ":")) + "\n" for q in postures))
    return postures, path


def rcollide(verb, robot, *more):
    return ["rcollide", verb, *robot.options, "--srdf", robot.srdf, "--threads", "1", *more]


def race(bench, verb, field, robot, count, peer_count, goal):
    """coal is slow, so it gets only the first postures. Returns each of those with both answers."""
    postures, path = random_postures(robot, bench.size(count))
    theirs = []

    def coal_seconds():
        time, theirs[:] = coal.ask(verb, robot, postures[:bench.size(peer_count)])
        return time

    command = rcollide(verb, robot, path)
    bench.speed(f"rcollide {verb}, {robot.name}", command, len(postures), "postures",
                Peer(coal.name(), coal_seconds, goal), repeats=5)
    ours = (json.loads(line)[field] for line in output(command).splitlines())
    return list(zip(postures, ours, theirs))


def compare_verdicts(bench, robot, verdicts):
    """coal's check may take a gap of under a micrometre for a touch. There, its own distance decides."""
    disputed = [(q, ours) for q, ours, theirs in verdicts if ours != theirs]
    gaps = coal.ask("distance", robot, [q for q, _ in disputed])[1] if disputed else []
    excused = sum(not ours and 0 < gap < 1e-6 for (_, ours), gap in zip(disputed, gaps))
    bench.claim(f"rcollide check, {robot.name}, unlike coal's", Goal(len(disputed) - excused, "<=", 0, ""),
                beside=f"of {len(verdicts):,}; and {excused} with a gap under 1 um")


def far_obstacles(bench):
    """Boxes from 3 to 30 m away, on every side."""
    postures, path = random_postures(UR5, bench.size(200000))
    rng, times = random.Random(2), []
    for count in (100, 1000):
        places = ([rng.uniform(-30, 30) for _ in range(3)] for _ in range(2 * count))
        far = [pos for pos in places if max(map(abs, pos)) > 3][:count]
        scene = scratch() / f"{count}-obstacles.json"
        scene.write_text(json.dumps([{"box": [0.3, 0.4, 0.5], "pos": pos, "yaw": rng.uniform(-3, 3)} for pos in far]))
        times.append(bench.speed(f"rcollide check, UR5, {count:,} far obstacles",
                                 rcollide("check", UR5, "--scene", scene, path), len(postures), "postures", repeats=5))
    bench.claim("1,000 far obstacles over 100", Goal(times[1] / times[0], "<=", 3, "x the time"))


def run(bench):
    for robot in (PANDA, UR5):
        verdicts = race(bench, "check", "collision", robot, 500000, 50000, goal=10)
        distances = race(bench, "distance", "distance", robot, 20000, 500, goal=50)
        if verdicts:
            compare_verdicts(bench, robot, verdicts)
            worst = max(abs(ours - max(theirs, 0)) for _, ours, theirs in distances)
            bench.claim(f"rcollide distance, {robot.name}, off coal's by", Goal(1e6 * worst, "<=", 10, " um"))
    far_obstacles(bench)
