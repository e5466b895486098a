"""rdyn on ordinary streams against clean ones, by the byte, and a lock-step round trip against cat."""

import json
import random
import shlex

import inputs
from bench import Peer, rate
from harness import BIN, output, own_program, scratch, shell
from robots import TALOS, UR5
from table import Goal

COMPACT = {"separators": (",", ":")}
EXTRA = {"stamp": 1700000000984000123, "note": "cell 4, second shift", "meta": {"ok": True, "temps": [31.5, 40.25]}}
RNG = random.Random(1)
FORMS = {
    "shuffled keys": lambda k, r: json.dumps(dict(RNG.sample(list(r.items()), len(r))), **COMPACT),
    "Python's spaces": lambda k, r: json.dumps(r),
    "unknown fields": lambda k, r: json.dumps({"id": k, **r, **EXTRA}, **COMPACT),
    "a failure in 1,000": lambda k, r: json.dumps({**r, "q": [0]} if k % 1000 == 0 else r, **COMPACT),
}


def forms(bench, robot):
    clean, count = inputs.states(robot, 50)
    records = [json.loads(line) for line in inputs.states(robot, 10).path.read_text().splitlines()]
    rdyn = [str(word) for word in ("rdyn", *robot.options, "--threads", "1", "--quiet")]

    def cost_by_byte(name, command, path):
        return bench.speed(f"rdyn, {robot.name}, {name}", command, count, allow=1) / path.stat().st_size

    usual = cost_by_byte("a clean file", [*rdyn, clean], clean)
    costs = {"a pipe": cost_by_byte("a pipe", shell(f"cat {clean} | {shlex.join(rdyn)}"), clean)}
    for name, form in FORMS.items():
        path = scratch() / "form.jsonl"
        path.write_text("".join(form(k, record) + "\n" for k, record in enumerate(records)) * 5)
        costs[name] = cost_by_byte(name, [*rdyn, path], path)
    worst = max(costs, key=costs.get)
    bench.claim(f"rdyn, {robot.name}, the worst stream, by the byte", Goal(costs[worst] / usual, "<=", 1.5), worst,
                "a clean file")


def round_trip(bench, robot):
    with inputs.states(robot, 10).path.open() as file:
        line = file.readline().strip()

    def through(command, tools=BIN):
        return float(output([own_program("bench_round_trip"), line, *command], tools))

    bench.measure(f"rdyn, {robot.name}, in lock step", lambda tools: through(["rdyn", *robot.options], tools),
                  rate("round trips"), Peer("cat", lambda: through(["cat"]), goal=0.5), repeats=5)


def run(bench):
    for measure in (forms, round_trip):
        for robot in (UR5, TALOS):
            measure(bench, robot)
