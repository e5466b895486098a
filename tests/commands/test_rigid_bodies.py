"""rfk, rjac, rdyn and rsmooth diff against answers that are known in closed form."""

import math
import random

from robots import joint, link, urdf
from shell import ROOT, Case


class Kinematics(Case):
    def test_several_frames_merge_into_what_is_there(self):
        given = {"q": [0, math.pi / 2], "frames": {"link2": {"contact": True, "yaw": 9}, "other": {"pos": [7]}}}
        out = self.one("rfk -m reacher -f link2 -f tool0", [given])["frames"]
        self.near(out, {"link2": {"contact": True, "pos": [1, 0, 0]}, "tool0": {"pos": [1, 1, 0]},
                        "other": {"pos": [7]}})
        self.assertNotIn("yaw", out["link2"])

    def test_pose_and_twist_seen_from_a_moving_frame(self):
        self.near(self.one("rfk -m reacher --q 1,0 --dq 5,2 --with-twist --relative-to link1"),
                  {"pos": [2, 0, 0], "twist": [0, 2, 0, 0, 0, 2], "relative_to": "link1"})

    def test_the_ellipsoid_of_a_right_angled_elbow(self):
        golden = (1 + math.sqrt(5)) / 2
        self.near(self.one("rjac analyze -m reacher --q 0,90deg"),
                  {"sigma": [golden, 1 / golden], "manipulability": 1, "det": 1, "rank": 2, "condition": golden ** 2})

    def test_an_earlier_determinant_is_dropped(self):
        self.assertNotIn("det", self.one("rjac analyze -m reacher --q 0,1 | rjac analyze -m reacher --rows x"))

    def test_a_twist_in_frames_may_have_units(self):
        given = {"q": [0], "frames": {"tool0": {"twist": [0, "500mm/s", 0, 0, 0, "90deg/s"]}}}
        self.near(self.one("rjac velocity -m planar:2 --rows y", [given])["dq"], [0.25])
        self.near(self.one("rjac velocity -m planar:2 --rows rz", [given])["dq"], [math.pi / 2])
        given["frames"]["tool0"]["twist"][1] = "5deg/s"
        self.assertEqual(self.codes("rjac velocity -m planar:2", [given]), ["bad_value"])

    def test_force_and_velocity(self):
        self.near(self.one("rjac force -m reacher --q 0,90deg --wrench 1,2,0,0,0,5")["tau_external"], [6, 4])
        self.near(self.one("rjac force -m reacher --q 0,90deg --force 0,1,0 --local")["tau_external"], [1, 1])
        self.near(self.one("rjac velocity -m reacher --q 0,90deg --twist -3,1")["dq"], [1, 2])
        self.assertLess(max(map(abs, self.one("rjac velocity -m reacher --q 0,1e-7 --twist 1,0")["dq"])), 1)


class Dynamics(Case):
    def test_payloads_and_wrenches_differ_by_record(self):
        given = [{"q": [0, 0], **more} for more in (
            {}, {"payload": 0}, {"payload": [1, 1, 0, 0]}, {"force": [0, 5, 0]},
            {"frames": {"link2": {"wrench": [0, 5, 0, 0, 0, 1]}}})]
        self.near([r["tau"] for r in self.records("rdyn -m reacher --gravity 0,-10,0 --payload 2", given)],
                  [[60, 25], [20, 5], [50, 25], [50, 20], [54, 24]])

    def test_forward_undoes_inverse_with_every_load(self):
        rng = random.Random(1)
        given = [{key: [rng.uniform(-1, 1) for _ in range(6)]
                  for key in ("q", "dq", "ddq", "base_twist", "base_accel", "wrench")} for _ in range(9)]
        self.write("m.json", {"model": "ur5e", "friction": 2, "attach": [{"urdf": "foot.urdf", "to": "base"}]})
        self.write("foot.urdf", urdf(link("foot", 5)))
        model = "-m m.json --floating --payload 1,0,0,0.1 --damping 3 --base-rpy 1,2,3"
        self.near(self.records(f"rdyn {model} | rdyn forward {model}", given), given, 1e-8)

    def test_a_massless_link_is_singular(self):
        self.write("m.urdf", urdf(link("a"), link("b"), link("c", 0), joint("j1", "a", "b"), joint("j2", "b", "c")))
        self.assertEqual(self.codes("rdyn forward -m m.urdf --q 0,0"), ["singular"])
        self.assertIn("j2", self.stderr)

    def test_energies_of_a_raised_rod(self):
        self.near(self.one("rdyn terms -m planar:2 --q 90deg --dq 3"), {"kinetic": 6, "potential": 9.81})

    def test_warns_once_of_time_without_velocity(self):
        self.records("rdyn -m reacher", [{"t": t, "q": [0, 0]} for t in range(3)])
        self.assertEqual(self.stderr.count("rsmooth diff"), 1)


class Diff(Case):
    def test_every_window_is_exact_on_a_parabola(self):
        times = [k / 100 + 0.002 * (k % 3) for k in range(200)]
        given = [{"t": t, "q": [t * t], "dq": [2 * t]} for t in times]
        for options in ("", "--window 3", "--window 21 --degree 2", "--window 150ms", "--window 1ms", "--from dq"):
            out = self.records(f"rsmooth diff {options}", given)
            self.near(out, [{"dq": [2 * t], "ddq": [2]} for t in times], 1e-7)
            self.assertEqual(self.stderr, "")

    def test_calendar_times_lose_no_digits(self):
        given = "".join(f'{{"t":1700000000.{k:03},"q":[{k / 1000}]}}\n' for k in range(200))
        for options in ("", "--window 20ms"):
            self.near(self.records(f"rsmooth diff {options}", given), [{"dq": [1], "ddq": [0]}] * 200, 0.01)

    def test_a_window_in_seconds_is_bounded(self):
        given = [{"t": k / 1000, "q": [k]} for k in range(10100)]
        self.assertEqual(self.codes("rsmooth diff --window 100s", given), ["too_large"] * len(given))
        self.assertIn("--window", self.stderr)

    def test_a_failed_record_closes_the_window(self):
        given = [{"t": k, "q": [k if k < 6 else -k]} for k in range(13)]
        given[6] = {"t": 6}
        self.near([r.get("dq") for r in self.records("rsmooth diff", given, 1)], [[1]] * 6 + [None] + [[-1]] * 6)

    def test_warns_of_noise_until_the_window_is_wide(self):
        rng = random.Random(1)
        given = [{"t": k / 500, "q": [math.sin(k / 100) + rng.gauss(0, 1e-3)]} for k in range(1500)]
        self.records("rsmooth diff", given)
        self.assertIn("noise", self.stderr)
        self.records("rsmooth diff --window 100ms --degree 2", given)
        self.assertEqual(self.stderr, "")


class Installation(Case):
    def test_an_installed_tree_works_after_it_is_moved(self):
        self.text("cmake --install \"$(dirname \"$(command -v rfk)\")/..\" --prefix here && mv here there")
        self.assertIn("/there/", self.text("ldd there/bin/rfk | grep librkit"))
        self.near(self.one("there/bin/rfk -m reacher --q 0,0")["pos"], [2, 0, 0])
        self.assertNotIn(str(ROOT), self.text("readelf -d there/bin/rfk"))


class IdleOptions(Case):
    def test_an_option_that_is_idle_in_this_mode_warns(self):
        for command, option in (("rdyn -m humanoid --q home", "--sole 0.2,0.1"),
                                ("rdyn balance -m humanoid --q home --stance left_foot --only com", "--base-pos 1,2,3"),
                                ("rjac -m reacher --q 0,1", "--gravity 0,0,-1")):
            plain = self.text(command)
            self.assertEqual(self.stderr, "")
            self.assertEqual(self.text(f"{command} {option}"), plain)
            self.assertIn(f"{option.split()[0]} has no effect", self.stderr)
