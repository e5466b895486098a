"""The simulator, rpd and the streamer."""

import math

from robots import joint, link, urdf
from shell import Case


class Simulator(Case):
    def setUp(self):
        super().setUp()
        # One kilogram that slides along x, between stops at ±1.
        more = '<limit lower="-1" upper="1"/><dynamics friction="2"/>'
        slide = joint("x", "rail", "cart", "prismatic", "0 0 0", "1 0 0", more)
        self.write("m.urdf", urdf(link("rail", 0), link("cart"), slide))

    def test_a_command_holds_until_the_next_record(self):
        given = [{"t": 5, "tau": [1], "pos": [1, 2, 3]}, {"t": 5.5, "tau": [-2]}, {"t": 6, "tau": [0]}]
        self.near(self.records("rdyn sim -m m.urdf --integrator rk4", given),
                  [{"q": [0], "ddq": [1], "pos_des": [1, 2, 3]}, {"q": [0.125], "dq": [0.5], "ddq": [-2]},
                   {"q": [0.125], "dq": [-0.5]}])

    def test_the_start_outlives_a_lost_first_command(self):
        out = self.records("rdyn sim -m m.urdf", [{"q0": [0.5], "tau": "x"}, {"tau": [0]}], status=1)
        self.assertEqual(out[1]["q"], [0.5])
        for command, start in (("rsmooth", {"pos0": [1, 2, 0]}), ("rsmooth -m planar:1,2", {"q0": [0, math.pi / 2]})):
            self.near(self.records(command, [start, {"delta_pos": [0, 0, 0]}], status=1)[-1]["pos"], [1, 2, 0])

    def test_a_fixed_base_says_where_it_was_put(self):
        given = [{"tau": [0], "base_pos0": [0, 0, 1], "base_rpy0": [0, 0, math.pi / 2], "q0": [0.5]}, {"tau": [0]}]
        self.near(self.records("rdyn sim -m m.urdf | rfk -m m.urdf", given), [{"pos": [0, 0.5, 1]}] * 2)
        self.assertNotIn("base_pos", self.one("rdyn sim -m m.urdf --tau 0"))

    def test_stiff_gains_settle_with_either_integrator(self):
        for integrator in ("euler", "rk4"):
            out = self.one("rpd -m ur5e --sim --gravity-comp --q0 home --q-des 0,-1,1,0,0,0 --kp 20000 --kd 1000 "
                           f"--step 3 --integrator {integrator}")
            self.near(out, {"q": [0, -1, 1, 0, 0, 0], "dq": [0] * 6}, 1e-6)

    def test_a_step_that_would_take_for_ever_is_refused(self):
        self.assertEqual(self.codes("rdyn sim -m m.urdf --tau 0 --step 1e7"), ["time"])

    def test_a_scene_that_nothing_can_touch_is_pointed_out(self):
        for options, words in (("--ground", "can touch the ground"), ("--cube 0.1,1,0,0,0", "touches the cube")):
            self.text(f"rdyn sim -m m.urdf --tau 0 {options}")
            self.assertIn(words, self.stderr)

    def test_the_streamer_takes_a_place_beside_a_turn(self):
        out = self.records("rsmooth --alpha 0", [{"pos": [0.01, 0, 0], "delta_yaw": 0.2}])
        self.near(out[-1], {"pos": [0.01, 0, 0], "quat": [0, 0, math.sin(0.1), math.cos(0.1)]})

    def test_steps_holds_and_lost_commands_count_time(self):
        for options, step, times in (("", 0.002, [0.002, None, 0.006]), ("--step 0.1", 0.1, [0.1, None, 0.3]),
                                     ("--hold 4ms", 0.002, [0.002, None, 0.006, 0.008, 0.01]),
                                     ("--step 4ms --every-step", 0.004, [0.002, 0.004, 0.006, None, 0.01, 0.012])):
            out = self.records(f"rdyn sim -m m.urdf {options}", [{"tau": [1]}, {}, {"tau": [0]}], 1)
            self.assertEqual([r.get("t") for r in out], times)
            self.near(out[-1]["dq"], [2 * step])

    def test_stops_are_hard_and_do_not_bounce(self):
        for integrator in ("euler", "rk4"):
            out = self.records(f"rdyn sim -m m.urdf --tau 50 --hold 1 --integrator {integrator}")
            self.assertLessEqual(max(r["q"][0] for r in out), 1)
            self.near(out[-1], {"q": [1], "dq": [0], "ddq": [0]})

    def test_friction_sticks_and_damping_decays(self):
        self.near(self.one("rdyn sim -m m.urdf --friction --tau 1.9 --step 1")["q"], [0])
        self.near(self.one("rdyn sim -m m.urdf --friction --tau 2.5 --step 1")["dq"], [0.5])
        out = self.one("rdyn sim -m m.urdf --damping 3 --tau 5 --step 0.5 --dt 1e-4")
        self.near(out["dq"], [1 - math.exp(-1.5)], 1e-4)

    def test_payload_and_wrench_act_on_the_plant(self):
        self.near(self.one("rdyn sim -m m.urdf --tau 1 --force 5,0,0 --payload 2 --step 0.1")["dq"], [0.2])

    def test_a_tumbling_body_falls_on_a_parabola(self):
        self.write("ball.urdf", urdf(link("ball", 1, "0 0 0")))
        for integrator, tolerance in (("euler", 0.01), ("rk4", 1e-8)):
            out = self.one(f"rdyn sim -m ball.urdf --floating --tau '[]' --base-twist 1,0,0,3,2,1 "
                           f"--step 1 --integrator {integrator}")
            self.near(out["base_pos"], [1, 0, -9.81 / 2], tolerance)

    def test_divergence_fails_the_rest_of_its_episode_only(self):
        given = [{"episode": e, "tau": [tau, 0]} for e, tau in ((1, 1e200), (1, 0), (2, 0))]
        self.assertEqual(self.codes("rdyn sim -m reacher", given), ["diverged", "diverged", None])

    def test_episodes_give_the_same_bytes_on_any_thread_count(self):
        given = [{"episode": e, "t": k / 50, "q_des": [0.1 * k]} for e in range(60) for k in range(20)]
        command = "rpd -m ur5e-elbow --sim --noise 1e-3 --random-seed 3 --hold 10ms"
        self.assertEqual(self.text(f"{command} -j 1", given), self.text(f"{command} -j 4", given))
        noise = [r["q_meas"][0] - r["q"][0] for r in self.records(command, given)]
        self.near(math.sqrt(sum(x * x for x in noise) / len(noise)), 1e-3, 1e-4)
        self.assertNotEqual(noise[:25], noise[25:50])


class Laws(Case):
    def test_pid_on_records(self):
        given = [{"t": t, "q_des": [1], "q": [0.5], "dq": [1], "dq_des": [3], "tau_ff": [0.25]} for t in (0, 2, 3)]
        given[2].update(kp=100, tau_max=30)
        self.near(self.records("rpd --kp 10 --kd 1 --ki 4", given),
                  [{"tau": [7.25]}, {"tau": [11.25], "saturated": [False]}, {"tau": [30], "saturated": [True]}])
        self.near(self.one("rpd --kp 10 --kd 1 --no-velocity-ff", given[:1])["tau"], [4.25])
        self.assertEqual(self.codes("rpd -m reacher --q-des 0,0 --q 0,0"), ["missing_field"])
        self.assertEqual(self.codes("rpd --kp 1,2,3 --kd 0 --q-des 0,0 --q 0,0"), ["bad_value"])

    def test_force_control_holds_against_the_same_force(self):
        out = self.one("rpd -m ur5e --sim --gravity-comp --q-des home "
                       "--wrench-des 0,0,-40,0,0,0 --force 0,0,40 --step 1")
        self.near(out["q"], out["q_des"])

    def test_very_stiff_gains_settle(self):
        for gains in ("pd --kp 1e7 --kd 1e4 --gravity-comp", "pd --kp 1e5 --kd 2e4 --gravity-comp --tau-max 1e6",
                      "computed --kp-acc 1e5 --kd-acc 5000"):
            out = self.one(f"rpd {gains} -m ur5e --sim --q0 0,-1,1,0,1,0 "
                           "--q-des 0.01,-1.01,1.01,0.01,1.01,0.01 --step 4")
            self.near(out, {"q": out["q_des"], "dq": [0] * 6}, 1e-5)

    def test_a_plan_becomes_the_set_points(self):
        out = self.records("rpd -m ur5e-elbow --sim", [{"t": t, "q": [t], "dq": [1]} for t in (0, 0.1)])
        self.near(out[1], {"q_des": [0.1], "dq_des": [1]})
        self.refused("rpd -m ur5e --hold 1", "--sim")

    def test_the_error_of_a_continuous_joint_goes_the_short_way(self):
        # The cart slides, and the pole turns without limits.
        state, error = "-m cartpole --q-des 3.1,3.1 --q=-3.1,-3.1", [6.2, 6.2 - math.tau]
        self.near(self.one(f"rpd {state} --kp 1 --kd 0")["tau"], error)
        self.near(self.one(f"rmotor {state} --kp-pwm 0.1")["pwm"], [0.1 * e for e in error])

    def test_only_the_steps_of_a_simulated_set_point_go_the_short_way(self):
        self.write("wheel.urdf", urdf(link("axle", 0), link("wheel"),
                                      joint("spin", "axle", "wheel", "continuous", "0 0 0", "0 0 1")))
        out = self.records("rpd computed -m wheel.urdf --sim --q0 0 --step 4", [{"q_des": [20]}, {"q_des": [1.5]}])
        self.near(out, [{"q": [20]}, {"q": [1.5 + 3 * math.tau]}], 1e-6)

    def test_an_option_that_the_law_cannot_use_warns(self):
        state = "-m reacher --q-des 1,1 --q 0,0"
        pd = f"rpd {state} --kp 1 --kd 1"
        for command, options in ((pd, ("--gravity 0,0,-1", "--payload 1", "--friction", "--ki 1", "--ddq-des 1",
                                       "--no-velocity-ff", "--no-anti-windup")),
                                 (f"{pd} --sim", ("--no-anti-windup", "--feet tool0")),
                                 (f"rpd computed {state}", ("--damping 1", "--dt 1ms")),
                                 (f"rmotor {state}", ("--gravity 0,0,-1", "--tool 0,0,1", "--payload 1")),
                                 (f"rlqr control {state}", ("--ddq-des 1",))):
            for option in options:
                self.one(f"{command} {option}")
                self.assertIn(f"{option.split()[0]} has no effect", self.stderr, command)

    def test_an_option_that_the_law_can_use_does_not_warn(self):
        given = [{"q_des": [1, 1], "q": [0, 0]}]
        for options in ("--gravity-comp --gravity 0,-9,0 --payload 1", "--sim --friction --gravity 0,-9,0",
                        "--no-velocity-ff --no-anti-windup --dt 1ms"):
            self.one(f"rpd -m reacher --kp 1 --kd 1 {options}", given)
            self.assertEqual(self.stderr, "", options)


class Streamer(Case):
    def test_turns_are_smoothed_like_steps(self):
        ticks = self.records("rsmooth -m ur5e --delta-yaw 0.05 --settle | rfk -m ur5e --rotation rpy")
        self.near(ticks[9]["rpy"][2], 0.05 * (1 - 0.4 * (1 - 0.4 ** 10) / 6))
        self.near(ticks[-1], {"pos": ticks[0]["pos"]})
        self.near(ticks[-1]["rpy"][2], 0.05, 1e-8)

    def test_absolute_targets_and_the_box(self):
        out = self.records("rsmooth --pos0 1,1,1 --box 0,0,0,1.02,2,2 --alpha 0",
                           [{"pos": [1.01, 1, 1]}, {"pos": [1.025, 1, 1]}])
        self.near([out[9]["pos"], out[-1]["pos"]], [[1.01, 1, 1], [1.019, 1, 1]])
        self.assertEqual([r.get("fault") for r in out], [None] * 16 + ["workspace"] * 4)
        self.assertEqual(self.stderr.count("workspace"), 1)

    def test_the_grip_comes_alone_and_holds(self):
        out = self.records("rsmooth -m ur5e-rg6 --strict", [{"grip": 0.13}, {"delta_pos": [0, 0, 0]}])
        self.near([r["q"][6] for r in out], [max(0.152 - 0.0015 * k, 0.13) for k in range(1, 21)])

    def test_the_grip_has_the_unit_of_its_joint(self):
        self.near(self.records("rsmooth -m ur5e-rg6", [{"grip": "140mm"}])[-1]["q"][6], 0.14)
        self.assertEqual(self.codes("rsmooth -m ur5e-rg6", [{"grip": "8deg"}]), ["bad_value"])

    def test_a_start_outside_the_limits_is_clamped_and_warns(self):
        out = self.records("rsmooth -m ur5e --q0 0,-1,4,0,1,0 --delta-pos 0,0,0")
        self.near(out[0]["q"][2], math.pi, 1e-6)
        self.assertIn("starts at its stop", self.stderr)

    def test_the_base_outlives_a_failed_first_command(self):
        given = [{"base_pos": [0, 0, 1], "delta_pos": "x"}, {"delta_pos": [0, 0, 0]}]
        self.near(self.records("rsmooth -m reacher --q0 0,90deg", given, 1)[-1]["pos"], [1, 1, 1])

    def test_a_first_step_that_is_too_large_costs_only_itself(self):
        given = [{"t": 5.03, "delta_pos": [1e200, 0, 0]}, {"t": 5.5, "delta_pos": [0, 0, 0]}]
        self.assertEqual(self.codes("rsmooth --ticks 1 --tick 0.1", given), ["bad_value", None])

    def test_a_tail_without_end_is_refused(self):
        self.refused("rsmooth --delta-pos 1,0,0 --settle --alpha 0.9999999999999", "--settle", "--alpha")

    def test_commands_must_keep_time(self):
        given = [{"t": t, "delta_pos": [0, 0, 0]} for t in (7, 7.1, 7.25, 7.3, 7.6, 7.7)]
        self.assertEqual(self.codes("rsmooth --ticks 1 --tick 0.1", given), [None, None, "time", None, "time", None])

    def test_the_wrist_camera_looks_along_the_fingers(self):
        out = self.one("rfk -m ur5e-rg6 --q home -f cam_wrist --relative-to tcp --rotation rot")
        self.near(out["rot"][2], [0, 0, 1])
        self.assertLess(out["pos"][2], -0.1)
