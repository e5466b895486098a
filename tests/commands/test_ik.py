"""rik: every answer is checked through rfk."""

import json
import math
import random

from robots import SEVEN, two_links
from shell import ROOT, Case

DOWN = [1, 0, 0, 0]


def largest_step(records):
    return max(abs(x - y) for a, b in zip(records, records[1:]) for x, y in zip(a["q"], b["q"]))


class Solve(Case):
    def poses(self, model, count):
        about, rng = self.one(f"rmodel {model}"), random.Random(1)
        self.ranges = [(-3, 3) if None in pair else pair for pair in zip(about["lower"], about["upper"])]
        return self.records(f"rfk {model} --only pos,quat",
                            [{"q": [rng.uniform(*r) for r in self.ranges]} for _ in range(count)])

    def test_the_search_reaches_999_in_1000_within_the_limits(self):
        self.write("seven.json", SEVEN)
        for model in ("-m seven.json", "-m ur5e"):
            poses = self.poses(model, 3000)
            out = self.records(f"rik {model} --method numeric | rfk {model} --suffix _got", poses, None)
            solved = [r for r in out if "q" in r]
            self.assertGreaterEqual(len(solved), 2997)
            for r in solved:
                self.assertLessEqual(math.dist(r["pos"], r["pos_got"]), 1e-6)
                self.assertLessEqual(1 - abs(sum(a * b for a, b in zip(r["quat"], r["quat_got"]))), 1e-12)
                self.assertTrue(all(low <= x <= high for x, (low, high) in zip(r["q"], self.ranges)))

    def test_rounded_angles_still_get_the_closed_form(self):
        text = (ROOT / "share/models/ur5e.json").read_text()
        for rounded in ("1.5708", "1.57"):
            self.write("m.json", json.loads(text.replace("pi/2", rounded)))
            out = self.records("rik -m m.json", self.poses("-m m.json", 500))
            self.assertGreater(sum(r["ik"]["method"] == "analytic" for r in out), 495)
            self.assertLessEqual(max(max(r["ik"]["pos_err"], r["ik"]["rot_err"]) for r in out), 1e-6)

    def test_a_free_joint_stays_at_its_seed(self):
        q = [0.3, -1.2, 1.4, -0.9, 0, 2.2]
        self.near(self.one("rfk -m ur5e | rik -m ur5e --rename q=q_seed", [{"q": q}])["q"], q, 1e-6)

    def test_up_means_that_the_elbow_is_higher(self):
        elbows = {r["ik"]["branch"]: r["pos"][2] for r in self.records(
            "rik all -m ur5e --pos 0.4,0.2,0.3 --quat 1,0,0,0 | rfk -m ur5e -f link2")}
        self.assertEqual(len(elbows), 8)
        for name in (name for name in elbows if "up" in name):
            self.assertGreater(elbows[name], elbows[name.replace("up", "down")])
        self.near(self.one("rik -m reacher --pos 1,1 --branch up")["q"], [math.pi / 2, -math.pi / 2])

    def test_failures_say_why(self):
        self.write("m.urdf", two_links('<limit lower="-0.5" upper="0.5"/>'))
        for command, code, word in (("-m reacher --pos 0,2.25", "unreachable", "0.25 m"),
                                    ("-m planar:0.5,1 --pos 0.2,0", "unreachable", "0.3 m"),
                                    ("-m ur5e --pos 0.85,0,0.2 --rpy 0,-90deg,0", "unreachable", "orientation"),
                                    ("-m m.urdf --pos 1,1", "limits", "joint b"),
                                    ("-m m.urdf --pos 1,1 --method numeric", "limits", "joint b"),
                                    ("-m ur5e --pos 0.4,0,0.1 --quat 1,0,0,0 --floor 0.2", "limits", "--floor"),
                                    ("-m planar:1,1,1 --pos 1,0,0.5", "no_solution", "0.5 m")):
            self.assertEqual(self.codes(f"rik {command}"), [code], command)
            self.assertIn(word, self.stderr)
        self.refused("rik -m planar:1,1,1,1 --pos 1,1 --method analytic", "closed form")
        self.refused("rik -m reacher --pos 1,1 --branch flip", "up, down")
        self.refused("rik -m reacher --pos 1,1 --branch up,down", "both up and down")

    def test_the_distance_out_of_reach_is_the_least_within_the_limits(self):
        self.write("m.json", {"convention": "standard", "dh": [
            {"alpha": "pi/2", "lower": -2.9, "upper": 2.9}, {"a": 1, "lower": -0.8, "upper": 3.3},
            {"a": 1, "lower": -2, "upper": 2.7}]})
        rng = random.Random(1)
        targets = [{"pos": [rng.uniform(-4, 4), rng.uniform(-4, 4), rng.uniform(-4, -2.1)]} for _ in range(100)]
        for failed, nearest in zip(self.records("rik -m m.json", targets, 1),
                                   self.records("rik -m m.json --closest", targets)):
            self.near(float(failed["error"]["message"].split()[2]), nearest["ik"]["pos_err"], 0.01)

    def test_the_closest_pose_to_a_target_under_the_floor_is_on_it(self):
        out = self.one("rik -m ur5e --pos 0.4,0,-0.1 --quat 1,0,0,0 --floor 0 --closest | rfk -m ur5e")
        self.near([out["pos"], out["ik"]["pos_err"], out["ik"]["rot_err"]], [[0.4, 0, 0], 0.1, 0], 1e-6)
        self.assertFalse(out["ik"]["reached"])

    def test_rows_leave_the_yaw_free(self):
        out = self.one("rik -m ur5e --lock wrist_3_joint=0 --pos 0.4,0.1,0.3 --rpy pi,0,2 --rows x,y,z,rx,ry "
                       "| rfk -m ur5e --lock wrist_3_joint=0 --rotation rot")
        self.near([out["pos"], out["rot"][2]], [[0.4, 0.1, 0.3], [0, 0, -1]], 2e-6)

    def test_targets_follow_the_base_and_relative_to(self):
        for options in ("", "--relative-to link1"):
            out = self.one(f"rfk -m planar:1,1,1 {options} --q 0.3,0.5,0.7 --base-pos 1,2,3 --base-rpy 1,2,3 "
                           "| rik -m planar:1,1,1 --q-seed 0.3,0.4,0.9")
            self.near(out["q"], [0.3, 0.5, 0.7], 1e-5)

    def test_all_admits_that_a_search_may_miss_some(self):
        out = self.records("rik all -m reacher --pos 1,1 --method numeric")
        self.near(sorted(r["q"][1] for r in out), [-math.pi / 2, math.pi / 2])
        self.assertFalse(out[0]["ik"]["complete"])
        self.assertIn("may not be all", self.stderr)


class Paths(Case):
    def test_a_path_keeps_winding(self):
        path = [{"t": k, "pos": [1.5 * math.cos(k / 10), 1.5 * math.sin(k / 10)]} for k in range(200)]
        for method in ("analytic", "numeric"):
            out = self.records(f"rik -m reacher --method {method} --q-seed 0,1", path)
            self.near(out[-1]["q"], [out[0]["q"][0] + 19.9, out[0]["q"][1]])

    def test_a_path_keeps_its_elbow_at_the_edge_of_reach(self):
        for side in (-1, 1):
            for sweep, farthest in ((0, 2), (0.1, 1.9999), (-0.1, 1.9999)):
                radii = [farthest - 0.002 * abs(k - 5) for k in range(11)]
                path = [{"t": k, "pos": [r * math.cos(sweep * k), r * math.sin(sweep * k)]}
                        for k, r in enumerate(radii)]
                out = self.records(f"rik -m reacher --q-seed 0,{side}", path)
                self.near([r["q"][1] for r in out], [side * 2 * math.acos(r / 2) for r in radii], 1e-7)

    def test_a_smooth_motion_goes_through_a_straight_elbow_and_wrist(self):
        motion = [[0.3 + 0.2 * s, -1 + 0.1 * s, 0.3 * s + 0.001, -1, 0.3 * s + 0.1003, 0.5]
                  for s in (k / 50 - 1 for k in range(100))]
        out = self.records(f"rfk -m ur5e | rik -m ur5e --q-seed {','.join(map(str, motion[0]))}",
                           [{"t": k, "q": q} for k, q in enumerate(motion)])
        self.near([r["q"] for r in out], motion, 0.01)

    def test_a_straight_arm_can_move_inwards(self):
        for links in (2, 3, 5):
            model = "-m planar:" + ",".join("1" * links)
            out = self.one(f"rik step {model} --delta-pos -0.001,0 | rfk {model}")
            self.near(out["pos"], [links - 0.001, 0, 0])
            path = [{"t": k, "pos": [links - k / 1000, 0]} for k in range(3)]
            self.assertLess(largest_step(self.records(f"rik {model} --method numeric", path)), 0.15)

    def test_a_step_does_not_call_its_pose_relative(self):
        self.assertNotIn("relative_to", self.one("rik step -m ur5e", [{"delta_yaw": 0.1, "relative_to": "link1"}]))

    def test_a_redundant_arm_repeats_itself_on_a_closed_path(self):
        self.write("seven.json", SEVEN)
        path = [{"t": k / 100, "quat": DOWN, "pos": [0.45 + 0.1 * math.sin(k * math.pi / 100),
                                                     0.3 * math.cos(k * math.pi / 100), 0.4]} for k in range(20001)]
        out = self.records("rik -m seven.json", path)
        self.assertLess(largest_step(out), 0.05)
        self.near(out[20000]["q"], out[2000]["q"], 1e-4)

    def test_steps_stop_at_the_edge_and_come_back_on_the_same_branch(self):
        given = [{"delta_pos": [0.01, 0]}] * 90 + [{"delta_pos": [-0.01, 0]}] * 73
        out = self.records("rik step -m reacher --q0 0,90deg", given, 1)
        self.assertEqual([r["error"]["code"] for r in out if "error" in r], ["unreachable"] * 17)
        self.near(out[-1], {"q": [0, math.pi / 2], "pos": [1, 1, 0]})
        self.assertNotIn("delta_pos", out[-1])

    def test_a_start_outside_the_limits_is_clamped_and_warns(self):
        self.near(self.one("rik step -m ur5e --q0 0,-1,4,0,1,0 --delta-pos 0,0,0")["q"][2], math.pi, 1e-6)
        self.assertIn("starts at its stop", self.stderr)

    def test_the_seed_and_the_base_outlive_a_failed_first_step(self):
        given = [{"q_seed": [0, math.pi / 2], "base_pos": [0, 0, 1], "delta_pos": "x"}, {"delta_pos": [0, 0, 0]}]
        self.near(self.records("rik step -m reacher", given, 1)[1], {"q": [0, math.pi / 2], "pos": [1, 1, 1]})

    def test_a_step_in_frames_is_read_as_at_the_top(self):
        command = "rik step -m reacher --q0 0,90deg"
        self.near(self.one(command, [{"frames": {"tool0": {"delta_pos": ["-10mm", 0]}}}])["pos"], [0.99, 1, 0], 1e-6)
        self.assertEqual(self.codes(command, [{"frames": {"tool0": {"delta_pos": None}}}]), ["missing_field"])

    def test_steps_of_several_frames(self):
        given = [{"frames": {"link3": {"delta_pos": [-0.01, 0, 0]}, "tool0": {"delta_pos": [0, 0.01, 0]}}}]
        model = "-m planar:1,1,1,1 -f link3 -f tool0"
        out = self.one(f"rik step {model} --q0 0,90deg,0,-90deg | rfk {model}", given)
        self.near(out["frames"], {"link3": {"pos": [0.99, 1, 0]}, "tool0": {"pos": [2, 2.01, 0]}})
