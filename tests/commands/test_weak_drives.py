"""A drive that is too weak, or a set point out of reach, never passes in silence."""

from robots import joint, link, urdf
from shell import Case

SERVO = "rmotor -m m.urdf --sim --kp-pwm 500 --kd-pwm 20 --q-des 0.5"
LQR = "rlqr control -m m.urdf --sim --Q 1e6 --q-des 0.5"


class WeakDrives(Case):
    def setUp(self):
        super().setUp()
        # It takes 19.62 N to hold two kilograms, and the lift has 30.
        slide = joint("z", "rail", "car", "prismatic", "0 0 0", "0 0 1", '<limit lower="-1" upper="1" effort="30"/>')
        self.write("m.urdf", urdf(link("rail", 0), link("car", 2), slide))

    def warnings(self, command):
        self.records(command)
        return self.stderr.splitlines()

    def why(self, log, options=""):
        verdict = self.records(f"rmotor size -m m.urdf --explain {options}", log)[0]
        return "ok" if verdict["ok"] else verdict["why"]

    def test_a_motor_that_drops_its_load_warns_and_fails(self):
        for motor in ("--gear 10 --motor-tau-peak {}", "--gear 10 --kt 0.1 --resistance 1 --voltage {}e1",
                      "--gear 10 --kt 0.1 --resistance 1 --voltage 480 --current-max {}e1"):
            for mean in ("", "--mean"):
                with self.subTest(motor + mean):
                    weak, strong = motor.format(1.9), motor.format(9)
                    log = self.records(f"{SERVO} {weak} --step 0.4 --every-step {mean}")
                    self.assertRegex(self.stderr, r"\A.*cannot hold.*needs 19.62 N, and has only 19;.*\n\Z")
                    self.assertEqual({"saturated" in r for r in log}, {bool(mean)})
                    self.assertIn(self.why(log, weak), ("saturated", "voltage"))  # A broken limit comes first.
                    log = self.records(f"{SERVO} {strong} --step 0.4 --every-step {mean}")
                    self.assertEqual(self.stderr, "")
                    self.assertEqual(self.why(log, strong), "ok")

    def test_full_duty_on_the_way_to_a_set_point_does_not_warn(self):
        self.assertEqual(self.warnings(f"{SERVO} --gear 10 --motor-tau-peak 3 --q0 0 --step 0.1 --every-step"), [])

    def test_a_clipped_regulator_fails_whatever_the_motor(self):
        for mean in ("", "--mean"):
            log = self.records(f"{LQR} --q0 0 --step 0.1 --every-step {mean}")
            self.assertEqual({"saturated" in r for r in log}, {bool(mean)})
            self.assertEqual(self.why(log), "saturated")
            self.assertEqual(self.why(log, "--gear 10 --motor-tau-peak 3.1"), "saturated")
            self.assertEqual(self.why(self.records(f"{LQR} --step 0.1 --every-step {mean}")), "ok")

    def test_a_plan_may_touch_its_limit(self):
        record = {"t": 0, "dq": [0], "tau": [-30]}
        for more, why in (({}, "ok"), ({"pwm": [0.9]}, "ok"), ({"q_des": [0], "tau": [29.99]}, "ok"),
                          ({"q_des": [0], "saturated": [False]}, "ok"), ({"q_des": [0]}, "saturated"),
                          ({"pwm": [-1]}, "saturated"), ({"pwm": 1}, "saturated")):
            self.assertEqual(self.why([record | more]), why, more)

    def test_a_set_point_past_a_stop_warns_once(self):
        for verb in ("rpd --kp 900 --kd 90", "rpd computed", "rlqr control", "rmotor --gear 20 --motor-tau-peak 3"):
            run = f"{verb} -m m.urdf --sim --step 0.1 --every-step"
            for start in ("", "--q0 0.9"):
                (line,) = self.warnings(f"{run} {start} --q-des 1.2")
                self.assertRegex(line, "cannot be held: z .* 1.2, past its stop at 1;")
            self.assertEqual(self.warnings(f"{run} --q0 0.9 --q-des 1.0001"), [])
        self.assertEqual(self.warnings("rpd computed -m m.urdf --q 0 --dq 0 --q-des 1.2"), [])

    def test_a_model_has_no_B_to_check(self):
        slides = [joint(n, "rail", n, "prismatic", "0 0 0", "1 0 0", '<limit lower="-1" upper="1"/>') for n in "ab"]
        self.write("two.urdf", urdf(link("rail", 0), link("a", 1), link("b", 1), *slides))
        for verb in ("gain --q 0,0", "control --q 0,0 --dq 0 --q-des 0,0"):
            self.records(f"rlqr {verb} -m two.urdf --actuated a", status=1)
            self.assertIn("check --actuated", self.stderr)
        self.records("rlqr -m two.urdf --A 2 --B 0", status=1)
        self.assertIn("check B", self.stderr)
