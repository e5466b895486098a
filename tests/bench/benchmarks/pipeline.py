"""The README's pipeline on a long path: each tool alone on one thread, and the whole."""

import json

from harness import output, scratch, shell

CORNERS = [[0.4, -0.2, 0.2], [0.6, -0.2, 0.4], [0.6, 0.2, 0.4]]
STAGES = ["rtraj line --speed 0.25", "rik -m ur5e", "rsmooth diff", "rdyn -m ur5e --payload 2"]


def run(bench):
    corners = scratch() / "corners.jsonl"
    laps = CORNERS * bench.size(400)
    corners.write_text("".join(json.dumps({"pos": pos, "quat": [1, 0, 0, 0]}) + "\n" for pos in laps))
    given = corners
    for index, stage in enumerate(STAGES):
        command, result = [*stage.split(), "--threads", "1", given], scratch() / f"stage-{index}.jsonl"
        result.write_text(output(command))
        records = result.read_text().count("\n")
        bench.speed(stage, command, records)
        given = result
    plot = f"rplot tau -m ur5e -o {scratch()}/torques.svg"
    bench.speed("rplot tau -m ur5e", [*plot.split(), given], records)
    bench.speed("the whole pipeline", shell(f"<{corners} " + " | ".join([*STAGES, plot])), records)
