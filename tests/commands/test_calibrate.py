"""rmodel calibrate: touches are made by rik with a known tool."""

import math
import random

from rotations import SPELLINGS, about, spelled
from shell import Case

TOOL, POINT = [0.02, -0.035, 0.16], [0.45, 0.15, 0.1]
TURNS = [[3.1, 0, 0], [2.6, 0.1, 0.4], [3, 0.5, -0.6], [3.6, -0.3, 1], [2.8, -0.5, -0.2], [3.5, 0.4, 0]]
CALIBRATE = "rmodel calibrate -m ur5e"


def noisy(touches, rng, sigma):
    return [{"q": [x + rng.gauss(0, sigma) for x in r["q"]]} for r in touches]


class Calibrate(Case):
    def touches(self, turns, tool=TOOL, extras=None):
        targets = [{"pos": POINT, "rpy": rpy, **(extras[k] if extras else {})} for k, rpy in enumerate(turns)]
        return self.records(f"rik -m ur5e --tool {','.join(map(str, tool))}", targets)

    def test_exact_touches_give_any_tool_back(self):
        rng = random.Random(1)
        for count in (4, 5, 6):
            tool = [rng.uniform(-0.15, 0.15) for _ in "xyz"]
            self.near(self.one(CALIBRATE, self.touches(TURNS[:count], tool)), {"tool": tool, "point": POINT, "rms": 0})
            self.assertEqual(self.stderr, "")

    def test_the_base_may_move_between_touches(self):
        places = [[0.03 * k, 0, -0.02 * k] for k in range(6)]
        for spelling in SPELLINGS:
            bases = [{"base_pos": pos, f"base_{spelling}": spelled(about([0.1, 0, 0.3 * k]), spelling, pos)}
                     for k, pos in enumerate(places)]
            self.near(self.one(CALIBRATE, self.touches(TURNS, extras=bases)), {"tool": TOOL, "point": POINT})

    def test_whole_turns_change_nothing(self):
        wound = [{"q": [x + math.tau * (k % 2) for x in r["q"]]} for k, r in enumerate(self.touches(TURNS))]
        self.near(self.one(CALIBRATE, wound), {"tool": TOOL, "point": POINT})

    def test_the_answer_replaces_a_tool_that_is_given(self):
        self.near(self.one(f"{CALIBRATE} --tool 0,0,0.1,1,0,0", self.touches(TURNS))["tool"], TOOL)
        self.assertIn("--tool has no effect", self.stderr)

    def test_tool_std_is_the_scatter_of_the_answers(self):
        """Shaking the base gives the tips independent errors."""
        rng, touches = random.Random(2), self.touches(TURNS)
        fits = [self.one(CALIBRATE, [{**r, "base_pos": [rng.gauss(0, 5e-4) for _ in "xyz"]} for r in touches])
                for _ in range(60)]
        claimed = math.sqrt(sum(fit["tool_std"] ** 2 for fit in fits) / 60)
        worst = max(math.sqrt(sum((fit["tool"][k] - TOOL[k]) ** 2 for fit in fits) / 60) for k in range(3))
        self.near(claimed / worst, 1, 0.25)
        self.near(math.sqrt(sum(fit["rms"] ** 2 for fit in fits) / 60), 5e-4 * math.sqrt((18 - 6) / 6), 5e-5)

    def test_noise_does_not_pass_for_a_second_axis(self):
        rng = random.Random(3)
        for turns in ([[3, 0, 0]] * 4, [[2.8, 0.2, k / 2] for k in range(5)], [[2.8, 0.2, k / 99] for k in range(200)]):
            for sigma in (0, 1e-5, 1e-3, 1e-2):
                self.assertEqual(self.codes(CALIBRATE, noisy(self.touches(turns), rng, sigma)), ["no_solution"])
                self.assertIn("tilted", self.stderr)

    def test_a_small_tilt_warns_and_with_noise_fails(self):
        touches = self.touches([[math.pi + 0.04 * math.cos(k), 0.04 * math.sin(k), k / 2] for k in range(6)])
        self.near(self.one(CALIBRATE, touches)["tool"], TOOL)
        self.assertRegex(self.stderr, r"direction \[.*,-?1\] by only 2\.\d°")
        self.assertEqual(self.codes(CALIBRATE, noisy(touches, random.Random(4), 1e-3)), ["no_solution"])

    def test_a_touch_that_missed_is_named(self):
        touches = self.touches(TURNS)
        touches[2]["q"][0] += 0.05
        self.one(CALIBRATE, touches)
        self.assertIn("line 3", self.stderr)

    def test_failed_records_pass_and_do_not_count(self):
        touches = self.touches(TURNS[:4])
        failed, fit = self.records(CALIBRATE, [{"q": [0]}, *touches], status=1)
        self.near([failed["error"]["code"], fit["tool"]], ["bad_value", TOOL])
        self.assertEqual(self.codes(CALIBRATE, [{"q": [0]}, *touches[:3]]), ["bad_value", "no_solution"])
        self.assertIn("only 3", self.stderr)
