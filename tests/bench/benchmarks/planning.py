"""Plans from text to text on one thread, against OMPL and FCL with no I/O, among seeded shelves and tables."""

import json
import math
import random
from statistics import mean

from bench import Peer
from harness import output, scratch
from peers import ompl
from robots import PANDA, UR5
from table import Goal


def shelf(rng):
    """Three boards between two sides and a back, with cans on them. The goal is between two boards."""
    front, low, gap = rng.uniform(0.45, 0.6), rng.uniform(0.05, 0.2), rng.uniform(0.3, 0.36)
    middle = front + 0.2
    things = [{"box": [0.4, 0.9, 0.03], "pos": [middle, 0, low + k * gap]} for k in range(3)]
    things += [{"box": [0.4, 0.03, 2 * gap], "pos": [middle, side * 0.45, low + gap]} for side in (-1, 1)]
    things += [{"box": [0.03, 0.9, 2 * gap], "pos": [front + 0.4, 0, low + gap]}]
    things += [{"cylinder": [0.03, 0.14], "pos": [front + rng.uniform(0.05, 0.35), rng.uniform(-0.4, 0.4),
                                                  low + k % 2 * gap + 0.085]} for k in range(6)]
    return things, [front + rng.uniform(0.03, 0.12), rng.uniform(-0.3, 0.3), low + (rng.randrange(2) + 0.55) * gap], 90


def table(rng):
    """A table with tall things on it. The goal is down among them."""
    top = rng.uniform(0, 0.25)
    things = [{"box": [0.7, 1.4, 0.04], "pos": [0.65, 0, top - 0.02]}]
    for k in range(10):
        height = rng.uniform(0.15, 0.45)
        shape = {"box": [0.06, rng.uniform(0.06, 0.25), height]} if k % 2 else {"cylinder": [0.035, height]}
        things.append({**shape, "pos": [rng.uniform(0.35, 0.95), rng.uniform(-0.65, 0.65), top + height / 2]})
    return things, [rng.uniform(0.4, 0.7), rng.uniform(-0.4, 0.4), top + rng.uniform(0.13, 0.2)], 180


def turned(point, yaw):
    x, y, z = point
    return [x * math.cos(yaw) - y * math.sin(yaw), x * math.sin(yaw) + y * math.cos(yaw), z]


def written(name, records):
    path = scratch() / name
    path.write_text("".join(json.dumps(record) + "\n" for record in records))
    return path


def records_of(command):
    return [json.loads(line) for line in output([*command, "--quiet"], allow=1).splitlines()]


def make_problems(robot, options, start, count):
    """The first that have a free start and goal, and no free straight move."""
    rng, targets = random.Random(1), []
    for episode in range(8 * count):
        (things, goal, pitch), yaw = (shelf, table)[episode % 2](rng), rng.uniform(-2, 2)
        obstacles = [{**thing, "pos": turned(thing["pos"], yaw), "yaw": yaw} for thing in things]
        targets.append({"episode": episode, "pos": turned(goal, yaw), "rpy": [0, math.radians(pitch), yaw],
                        "obstacles": obstacles})
    goals = records_of(["rik", *options, "-f", robot.frame, "--q-seed", json.dumps(start), "--on-error", "skip",
                        "--only", "episode,q,obstacles", written("targets.jsonl", targets)])
    moves = written("moves.jsonl", [record for goal in goals for record in ({**goal, "q": start}, goal)])
    hits = [record["collision"] for record in records_of(["rcollide", *options, "--sweep", moves])]
    return [{**goal, "q0": start} for k, goal in enumerate(goals) if hits[2 * k:2 * k + 2] == [False, True]][:count]


def measure(bench, robot, start, locks):
    options = [*robot.options, "--srdf", robot.srdf, *locks]
    about = json.loads(output(["rmodel", *robot.options, *locks]))
    problems = make_problems(robot, options, start, bench.size(200))
    rplan = ["rplan", *options, "--threads", "1", written(f"{robot.name}-problems.jsonl", problems)]
    theirs = []

    def ompl_seconds():
        theirs[:] = theirs or ompl.plan(robot, options, about, problems)  # Once: it takes long, and is seeded.
        return mean(time for time, _ in theirs)

    what = f"rplan, {robot.name}"
    bench.speed(what, [*rplan, "--quiet"], len(problems), "plans", Peer("OMPL with FCL", ompl_seconds, 20), repeats=3,
                allow=1)
    if not theirs:
        return
    paths = {problem["episode"]: [] for problem in problems}
    for record in records_of(rplan):
        paths[record["episode"]] += [record["q"]] if "error" not in record else []
    ours = [sum(map(math.dist, path, path[1:])) or None for path in paths.values()]
    solved, peer_solved = sum(map(bool, ours)), sum(bool(length) for _, length in theirs)
    bench.claim(f"{what}, solved of {len(problems)}", Goal(solved, ">=", peer_solved, ""), beside=f"OMPL {peer_solved}")
    own, peer = map(mean, zip(*((a, b) for a, (_, b) in zip(ours, theirs) if a and b)))
    bench.claim(f"{what}, mean length", Goal(own / peer, "<=", 1), f"{own:.2f} rad", f"OMPL {peer:.2f} rad")


def run(bench):
    measure(bench, PANDA, [0, -0.785, 0, -2.356, 0, 1.571, 0.785], ["--lock", "panda_finger_joint1=0"])
    measure(bench, UR5, [0, -1.57, 0, -1.57, 0, 0], [])
