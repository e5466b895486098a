"""What rdyn identify and rsmooth diff make of logs with pauses, noise and faults. The truth is what made each log."""

import json
import math
import random
import statistics

from shell import Case

MASS = 2
TRUTH = {"payload": {"mass": MASS, "com": [0.03, -0.01, 0.06]}, "damping": [4, 6, 3, 1, 0.8, 0.5],
         "friction": [7, 8, 5, 1.5, 2, 1]}
CENTRE = [0, -1.4, 1.3, -1.2, -1.5, 0]
IDENTIFY = "rdyn identify -m ur5e"


def stop_and_go(seed, rate, moves=5):
    """Cycloidal moves of 1.5 s, with a rest of 0.6 s before each."""
    rng, start, records = random.Random(seed), CENTRE, []
    for _ in range(moves):
        end = [x + rng.uniform(-0.8, 0.8) for x in CENTRE]
        steps = [b - a for a, b in zip(start, end)]
        for k in range(round(-0.6 * rate), round(1.5 * rate)):
            w = math.tau / 1.5
            angle = w * max(k, 0) / rate
            records.append({"t": len(records) / rate,
                            "q": [a + d * (angle - math.sin(angle)) / math.tau for a, d in zip(start, steps)],
                            "dq": [d * w * (1 - math.cos(angle)) / math.tau for d in steps],
                            "ddq": [d * w * w * math.sin(angle) / math.tau for d in steps]})
        start = end
    return records


def plus(log, field, errors):
    return [{**r, field: [x + e for x, e in zip(r[field], error)]} for r, error in zip(log, errors)]


def noise(rng, sizes, memory=0):
    """Endless rows of noise, each of which keeps the share `memory` of the one before."""
    row, fresh = [rng.gauss(0, size) for size in sizes], math.sqrt(1 - memory ** 2)
    while True:
        yield row
        row = [memory * x + rng.gauss(0, fresh * size) for x, size in zip(row, sizes)]


def sticking(rng, log):
    """Rows of static friction: through each rest, every joint holds some torque within its Coulomb friction."""
    held = None
    for record in log:
        if any(record["dq"]):
            held = None
        elif held is None:
            held = [rng.uniform(-limit, limit) for limit in TRUTH["friction"]]
        yield held or [0] * 6


def without_rates(log):
    return [{"t": r["t"], "q": r["q"], "tau": r["tau"]} for r in log]


class Identify(Case):
    def log(self, motion, torque_noise=0, **more):
        self.write("real.json", {"model": "ur5e", **TRUTH, **more})
        log = self.records("rdyn -m real.json --friction", motion)
        return plus(log, "tau", noise(random.Random(0), [torque_noise] * 6))

    def assert_covered(self, fit, widest):
        self.assertLessEqual(abs(fit["payload"]["mass"] - MASS), 3 * fit["mass_std"])
        self.assertLess(fit["mass_std"], widest)
        self.assertEqual(self.stderr, "")

    def assert_warns(self, *words):
        self.assertEqual(self.stderr.count("\n"), 1, self.stderr)
        for word in ("mass_std",) + words:
            self.assertIn(word, self.stderr)

    def test_the_true_mass_is_within_three_deviations_on_200_logs(self):
        """Each has its own static friction and sensors. A third of these drift, and half give no rates."""
        motions = [self.log(stop_and_go(seed, 30)) for seed in range(10)]
        for seed in range(200):
            rng, log = random.Random(seed), motions[seed // 20]
            size, memory = rng.uniform(0.1, 0.6), rng.choice((0, 0, 0.7))
            log = plus(log, "tau", sticking(rng, log))
            log = plus(log, "tau", noise(rng, [size] * 3 + [size / 4] * 3, memory))
            if seed % 2:
                log = without_rates(plus(log, "q", noise(rng, [2e-5] * 6)))
            else:
                log = plus(log, "dq", noise(rng, [3e-3] * 6))
            self.write(f"{seed}.jsonl", "\n".join(map(json.dumps, log)))
        fits = self.records(f"for k in $(seq 0 2 198); do {IDENTIFY} $k.jsonl 2>$k.err; k=$((k + 1)); "
                            f"rsmooth diff $k.jsonl | {IDENTIFY} 2>$k.err; done")
        scores = [(fit["payload"]["mass"] - MASS) / fit["mass_std"]
                  for seed, fit in enumerate(fits) if not (self.folder / f"{seed}.err").read_text()]
        self.assertGreaterEqual(len(scores), 190)
        self.assertGreaterEqual(statistics.fmean(abs(z) <= 3 for z in scores), 0.97)
        self.assertGreater(statistics.fmean(z * z for z in scores), 0.3)  # Nor is mass_std needlessly wide.

    def test_static_friction_in_pauses_biases_nothing(self):
        log = self.log(stop_and_go(1, 50))
        self.near(self.one(IDENTIFY, plus(log, "tau", sticking(random.Random(1), log))), TRUTH, 1e-8)
        self.assertEqual(self.stderr, "")

    def test_speeds_that_jitter_in_pauses_do_not_hide_the_friction(self):
        log = plus(self.log(stop_and_go(2, 100), 0.05), "dq", noise(random.Random(2), [0.01] * 6))
        self.near(self.one(IDENTIFY, log), TRUTH, 0.1)

    def test_weighing_at_rest_against_static_friction_warns(self):
        log = self.log([{"t": k / 50, "q": CENTRE, "dq": [0] * 6, "ddq": [0] * 6} for k in range(200)], 0.1)
        self.assert_covered(self.one(IDENTIFY, log), 0.01)
        self.one(IDENTIFY, plus(log, "tau", sticking(random.Random(3), log)))
        self.assert_warns("static friction")

    def test_noise_in_the_accelerations_is_averaged_out_or_named(self):
        log, rng = self.log(stop_and_go(4, 250), 0.1), random.Random(4)
        coarse = without_rates(plus(log, "q", noise(rng, [1e-5] * 6)))
        self.assert_covered(self.one(f"rsmooth diff --quiet | {IDENTIFY}", coarse), 0.02)
        self.assert_covered(self.one(IDENTIFY, plus(log, "ddq", noise(rng, [1] * 6))), 0.05)
        self.one(IDENTIFY, plus(log, "ddq", noise(rng, [10] * 6)))
        self.assert_warns("noise in ddq", "--window")

    def test_terms_that_were_not_fitted_are_named(self):
        log = self.log(stop_and_go(5, 50), 0.1)
        self.one(IDENTIFY, plus(log, "tau", [[1, -3, 2, 0, 0.3, 0]] * len(log)))
        self.assert_warns("--fit offset")
        self.one(IDENTIFY, [{**r, "tau": [1.05 * x for x in r["tau"]]} for r in log])
        self.assert_warns("scale")
        self.one(IDENTIFY, self.log(stop_and_go(5, 50), 0.1, armature=2))
        self.assert_warns("--fit armature")

    def test_armature_and_offsets_are_fitted_and_the_armature_saved(self):
        armature, offset = [2, 3, 1, 0.3, 0, 0.2], [1, -3, 2, 0, 0.3, -0.1]
        log = self.log(stop_and_go(6, 20), armature=armature)
        given = plus(log, "tau", [offset] * len(log))
        fit = self.one(f"{IDENTIFY} --fit armature,offset --save fit.json", given)
        self.near(fit, {**TRUTH, "armature": armature, "offset": offset, "unidentifiable": []}, 1e-8)
        self.assertEqual(self.stderr, "")
        self.near(self.records("rdyn -m fit.json --friction", stop_and_go(6, 20)), log, 1e-7)
        self.assertNotIn("armature", self.one("rdyn identify -m real.json --fit offset", given))
        self.refused(f"{IDENTIFY} --fit mass", "--fit", "armature")

    def test_an_armature_is_never_negative_and_stays_the_models_if_not_shown(self):
        self.write("geared.json", {"model": "ur5e", "armature": 0.5})
        log = self.log(stop_and_go(7, 20), armature=0)
        log = plus(log, "tau", ([-0.01 * a for a in r["ddq"]] for r in log))
        self.near(self.one("rdyn identify -m geared.json --fit armature", log)["armature"][5], 0)
        fit = self.one("rdyn identify -m geared.json --fit armature", log[:1])
        self.near(fit["armature"], [0.5] * 6)
        self.assertIn("armature.elbow_joint", fit["unidentifiable"])

    def test_one_pose_cannot_tell_the_mass_from_offsets(self):
        self.assertIsNone(self.one(f"{IDENTIFY} --fit offset", self.log([{"q": CENTRE}] * 9))["mass_std"])


class Outliers(Case):
    def motion(self):
        return [{"t": r["t"], "q": r["q"], "dq": r["dq"]} for r in stop_and_go(1, 100, 1)]

    def test_a_lone_outlier_is_named_wherever_it_is(self):
        for place, options in ((0, ""), (1, ""), (30, "--window 3 --degree 2"), (120, "--window 0.2s"), (209, "")):
            log = self.motion()
            log[place]["q"] = [x + 0.05 * (j == 2) for j, x in enumerate(log[place]["q"])]
            out = self.records(f"rsmooth diff -m ur5e {options}", log)
            self.assertRegex(self.stderr, rf"\A[^\n]*stdin:{place + 1}: q of elbow_joint is a lone outlier[^\n]*\n\Z")
            self.assertEqual(out, self.records(f"rsmooth diff {options}", log))

    def test_so_is_one_in_measured_speeds(self):
        log = self.motion()
        log[100]["dq"][0] += 3
        self.records("rsmooth diff -m ur5e --from dq", log)
        self.assertIn("stdin:101: dq of shoulder_pan_joint", self.stderr)

    def test_noise_steps_and_possible_motions_are_no_outliers(self):
        logs = [plus(self.motion(), "q", noise(random.Random(seed), [0.02] * 6)) for seed in range(10)]
        logs.append([{"t": k / 100, "q": [k // 20] * 6} for k in range(60)])
        logs.append([{"t": k, "q": [int(k == 20)] * 6} for k in range(40)])
        logs.append([{"t": k / 1000, "q": [0.0015 * (k == 20)] * 6} for k in range(40)])
        self.records("rsmooth diff -m ur5e", [{**r, "episode": k} for k, log in enumerate(logs) for r in log])
        self.assertNotIn("outlier", self.stderr)
