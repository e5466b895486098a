"""What a simulation says of itself: means, and the warnings of records that would be misread."""

import math
import random
import statistics

from robots import joint, link, two_links, urdf
from shell import Case

CART = "-m cartpole --actuated slider"
BOX = '<collision><origin xyz="0 0 {}"/><geometry><box size="0.4 0.4 0.2"/></geometry></collision>'


def cruise(rate, speed=0.2):
    return [{"t": k / rate, "q": [speed * k / rate], "dq": [speed]} for k in range(2 * rate + 1)]


class SimCase(Case):
    def setUp(self):
        super().setUp()
        # Two kilograms that slide along x, so that tau is 2·ddq.
        slide = joint("x", "rail", "cart", "prismatic", "0 0 0", "1 0 0", '<limit lower="-9" upper="9" effort="30"/>')
        self.write("m.urdf", urdf(link("rail", 0), link("cart", 2), slide))


class Means(SimCase):
    PD = "rpd -m m.urdf --sim --kp 2000 --kd 100"

    def test_the_mean_force_is_the_change_in_momentum_for_every_law(self):
        rng = random.Random(1)
        for verb in ("rpd --kp 900 --kd 40 --ki 100 --sim", "rpd --kp 1e6 --kd 1e4 --sim", "rpd computed --sim",
                     "rlqr control --Q 1e4 --sim", "rlqr track --Q 1e4 --sim", "rmotor --kd-pwm 0.1 --sim",
                     "rmotor pwm --sim", "rdyn sim"):
            for options in ("", "--integrator rk4", "--every-step", "--noise 1e-3 --hold 10ms"):
                given = [{"t": k / 30 + rng.uniform(0, 0.02), "q_des": [rng.gauss(0, 0.03)], "tau": [rng.gauss(0, 9)],
                          "pwm": [rng.uniform(-1, 1)]} for k in range(12)]
                command = f"{verb} -m m.urdf {options}"
                with self.subTest(command):
                    out = self.silent(f"{command} --mean", given)
                    self.near(out, self.records(f"{command} --only t,q,dq", given), 0)
                    for a, b in zip(out, out[1:]):
                        ddq = (b["dq"][0] - a["dq"][0]) / (b["t"] - a["t"])
                        self.near(b, {"ddq": [ddq], "tau": [2 * ddq]}, 1e-7)

    def test_a_mean_bridges_a_lost_record_and_starts_afresh_in_each_episode(self):
        given = [{"t": 0, "tau": [4]}, {"t": 0.1, "tau": [8]}, {"t": 0.2, "tau": "x"}, {"t": 0.3, "tau": [0]},
                 {"episode": 2, "t": 0, "tau": [6]}]
        self.near(self.records("rdyn sim -m m.urdf --mean", given, status=1),
                  [{"tau": [4]}, {"tau": [4], "ddq": [2]}, {}, {"tau": [8], "ddq": [4]}, {"tau": [6], "ddq": [3]}])

    def test_a_floating_base_has_a_mean_too(self):
        self.write("box.urdf", urdf(link("box", 1, "0 0 0", BOX.format(0))))
        out = self.one("rdyn sim -m box.urdf --floating --ground --tau '[]' --base-pos0 0,0,0.5 "
                       "--base-twist 0,0,-2,0,0,0 --step 0.5 --mean")
        self.near(out["base_accel"], [0, 0, 2 / 0.5, 0, 0, 0], 1e-3)

    def test_a_sawtooth_warns_unless_it_is_not_shown(self):
        for options in ("", "--only t,tau", "--only ddq_x --suffix _x", "--noise 1e-4"):
            self.warned(f"{self.PD} {options}", "misstate", "--mean", given=cruise(100))
        self.near(self.silent(f"{self.PD} --mean", cruise(100))[-1]["tau"], [0], 1e-6)
        for options in ("--every-step", "--only t,q", "--dt 10ms"):
            self.silent(f"{self.PD} {options}", cruise(100))

    def test_fair_samples_do_not_warn(self):
        steps = [{"t": k / 100, "q_des": [0.005 * (k // 50)]} for k in range(200)]
        self.silent(self.PD, steps)
        self.silent(f"{self.PD} --noise 1e-3", cruise(100, 0))
        self.silent(f"{self.PD} --q0 0 --q-des 1 --step 3")
        self.silent("rdyn sim -m reacher --q0 0,1", [{"t": k / 100, "tau": [math.sin(k / 9), 0]} for k in range(200)])

    def test_saturation_between_records_is_shown_or_named(self):
        given = [{"q0": [0], "q_des": [0.1]}] + [{"q_des": [0.1]}] * 5
        out = self.warned(f"{self.PD} --step 1", "x was saturated", "--mean", given=given)
        self.assertEqual([r["saturated"] for r in out], [[False]] * 6)
        out = self.silent(f"{self.PD} --step 1 --mean", given)
        self.assertEqual([r["saturated"] for r in out], [[True]] + [[False]] * 5)

    def test_mean_needs_a_simulation(self):
        self.refused("rpd --kp 1 --kd 1 --q 0 --q-des 1 --mean", "--mean", "--sim")


class Filter(SimCase):
    def errors(self, out):
        """The mean square of dq's error, in its stated deviations."""
        return statistics.fmean(((r["dq"][0] - r["dq_real"][0]) / r["dq_std"][0]) ** 2 for r in out[20:])

    def log(self, options):
        rng = random.Random(2)
        given = [{"t": k / 100, "tau": [rng.gauss(0, 10)]} for k in range(300)]
        out = self.records(f"rdyn sim -m m.urdf --noise 1e-4 --integrator rk4 {options}", given)
        return [r | {"dq_real": r["dq"]} for r in out]

    def test_mean_torques_are_read_as_such(self):
        ekf = "rsmooth ekf -m m.urdf --q-noise 1e-4"
        self.assertLess(self.errors(self.silent(f"{ekf} --mean", self.log("--mean"))), 2)
        self.near(self.silent(f"{ekf} --mean --only q,dq,dq_std", self.log("--mean")),
                  self.silent(f"{ekf} --only q,dq,dq_std", self.log("")))
        self.assertGreater(self.errors(self.warned(ekf, "dq_std", "--mean", given=self.log("--mean"))), 10)

    def test_noise_or_a_force_that_was_not_stated_warns(self):
        rng = random.Random(3)

        def log(noise, force):
            return [{"t": k / 100, "tau": [force], "q": [rng.gauss(0, noise)]} for k in range(2000)]
        self.silent("rsmooth ekf -m m.urdf", log(1e-3, 0))
        self.warned("rsmooth ekf -m m.urdf", "x", "--q-noise", given=log(2e-3, 0))
        self.warned("rsmooth ekf -m m.urdf", "x", "--tau-noise", given=log(0, 0.3))


class Shortfalls(SimCase):
    def test_an_undriven_joint_must_need_no_torque(self):
        for options in ("--sim", "--q 0,0"):
            self.warned(f"rlqr control {CART} {options} --q-des 0,0.1", "cannot hold", "hinge", "not driven")
            self.silent(f"rlqr control {CART} {options} --q-des 1,3.14")
            self.silent(f"rlqr control -m cartpole {options} --q-des 0,0.1")

    def test_dry_friction_may_hold_it(self):
        self.write("arm.urdf", two_links(second='<dynamics friction="5"/>'))
        command = "rlqr control -m arm.urdf --actuated a --gravity 0,-9.81,0 --q 0,0 --q-des 0,1"
        self.warned(command, "b needs 2.65 N·m")  # m·g·l·cos(1)
        self.silent(f"{command} --friction")

    def test_a_plan_must_obey_the_undriven_joints_dynamics(self):
        pushes = [{"t": k / 100, "tau": [5 * math.sin(k / 10), 0]} for k in range(100)]
        swing = self.records("rdyn sim -m cartpole --q0 hanging --only t,q,dq,ddq", pushes)
        self.silent(f"rlqr track {CART}", swing)
        self.warned(f"rlqr track {CART}", "hinge", "not driven", given=[r | {"ddq": [r["ddq"][0], 0]} for r in swing])

    def test_a_weight_over_the_torque_limit_warns(self):
        for verb in ("rpd --kp 2000 --kd 100", "rpd computed", "rlqr control"):
            hang = f"{verb} -m m.urdf --sim --gravity -10,0,0 --q-des 0 --step 0.5"
            self.warned(f"{hang} --payload 1.5", "x needs 35 N", "has only 30")
            self.silent(f"{hang} --payload 0.9 --q0 -1")
        pd = "rpd -m m.urdf --kp 2000 --kd 100 --sim --step 0.5"
        self.warned(f"{pd} --q-des 0 --gravity -10,0,0 --force -11,0,0", "x needs 31 N")
        self.silent(f"{pd} --q-des -9 --q0 0 --gravity -20,0,0")  # The stop will hold it.


class Starts(SimCase):
    def test_a_fixed_robot_may_not_start_deep_in_the_ground(self):
        lift = joint("z", "base", "box", "prismatic", "0 0 0", "0 0 1")
        self.write("lift.urdf", urdf(link("base"), link("box", 1, "0 0 0", BOX.format(0)), lift))
        given = [{"episode": 1, "q0": [0]}, {"episode": 1}, {"episode": 2, "q0": [0.095]},
                 {"episode": 3, "q0": [0], "base_pos0": [0, 0, 1]}]
        codes = self.codes("rdyn sim -m lift.urdf --ground", [r | {"tau": [0]} for r in given])
        self.assertEqual(codes, ["bad_value", "bad_value", None, None])
        self.assertIn("0.1 m deep in the ground", self.stderr)
        self.warned("rdyn sim -m lift.urdf --ground --tau 0 --floating --base-pos0 0,0,0", "0.1 m deep")

    def test_a_body_that_lands_upright_has_not_fallen(self):
        for height, start in ((0, "--base-pos0 0,0,1"), (0.1, ""), (0.1, "--base-pos0 0,0,0.3"), (0.2, "")):
            self.write("box.urdf", urdf(link("box", 1, "0 0 0", BOX.format(height))))
            out = self.silent(f"rdyn sim -m box.urdf --floating --ground --tau '[]' {start} --hold 1")
            self.assertFalse(any(r["fallen"] for r in out), (height, start))
        self.assertTrue(self.one("rdyn sim -m rex --ground --tau 0 --base-pos0 0,0,0.5 --step 2")["fallen"])

    def test_a_mimic_that_leaves_its_own_range_is_named(self):
        follower = '<limit lower="-1" upper="0.2"/><mimic joint="a" multiplier="-2" offset="0.1"/>'
        self.write("arm.urdf", two_links(follower, '<limit lower="-2" upper="2"/>'))
        self.warned("rdyn sim -m arm.urdf --tau 5 --step 2", "joint b mimics a", "-0.05 to 0.55")
        self.warned("rtraj check -m arm.urdf --q 0.56", "joint b mimics a", "-0.05 to 0.55")
        self.assertEqual((self.records("rtraj check -m arm.urdf --q 0.54"), self.stderr), ([], ""))
        self.write("kept.json", {"model": "arm.urdf", "lower": {"a": -0.05}, "upper": {"a": 0.55}})
        self.near(self.silent("rdyn sim -m kept.json --tau 5 --step 2")[0]["q"], [0.55])

    def test_an_answer_of_ik_that_takes_a_mimic_out_of_its_range_is_named(self):
        follower = '<limit lower="-1" upper="0.2"/><mimic joint="a" multiplier="-2" offset="0.1"/>'
        self.write("arm.urdf", two_links(follower, '<limit lower="-2" upper="2"/>'))
        # The tip's yaw is a + b = 0.1 - a, so a is 0.6 and b is -1.1.
        for command in ("rik --pos 0,0,0 --yaw -0.5 --q-seed 0.5", "rik step --q0 0.5 --delta-yaw -0.1"):
            self.warned(f"{command} -m arm.urdf --rows rz", "joint b mimics a", "-0.05 to 0.55")
        self.records("rik all -m arm.urdf --rows rz --pos 0,0,0 --yaw -0.5")
        self.assertIn("joint b mimics a", self.stderr)
        self.near(self.silent("rik -m arm.urdf --rows rz --pos 0,0,0 --yaw -0.4 --q-seed 0.4")[0]["q"], [0.5], 1e-5)

    def test_a_mimic_whose_leader_is_locked_or_grips_is_named_too(self):
        follower = '<limit lower="-1" upper="0.2"/><mimic joint="a" multiplier="-2" offset="0.1"/>'
        self.write("arm.urdf", two_links(follower, '<limit lower="-2" upper="2"/>'))
        self.warned("rmodel -m arm.urdf --lock a=0.6", "joint b mimics a locked joint", "-1.1")
        self.silent("rmodel -m arm.urdf --lock a=0.5")
        self.write("hand.urdf", urdf(
            link("base", 0), link("arm"), link("left"), link("right"), joint("turn", "base", "arm"),
            joint("jaw", "arm", "left", more='<limit lower="0" upper="1"/>'),
            joint("other", "arm", "right", more='<limit lower="0" upper="0.5"/><mimic joint="jaw"/>')))
        self.write("hand.json", {"model": "hand.urdf", "gripper": "jaw"})
        reach = "rik -m hand.json -f arm --rows rz --pos 0,0,0 --yaw 0.3"
        self.warned(f"{reach} --grip 0.8", "joint other mimics jaw", "limit jaw to 0 to 0.5")
        self.silent(f"{reach} --grip 0.4")

    def test_a_mimic_range_of_the_wrong_sign_brings_no_advice_to_limit_its_leader(self):
        follower = '<limit lower="0" upper="1"/><mimic joint="a" multiplier="-1"/>'
        self.write("arm.urdf", two_links(follower, '<limit lower="0" upper="1"/>'))
        self.warned("rtraj check -m arm.urdf --q 0.5", "joint b mimics a", "check the sign")
