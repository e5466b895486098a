"""Trajectories through waypoints, resampling, and samples of a robot's space."""

import math
import random

from shell import Case


def peak(records, field, joint=0):
    return max(abs(record[field][joint]) for record in records)


def shortest_time(distance, v, a, j):
    """Finds by bisection the top speed whose run-up and braking fit in the distance."""
    def run_up(speed):
        return speed / a + a / j if speed * j >= a * a else 2 * math.sqrt(speed / j)
    low, high = 0, v
    for _ in range(100):
        middle = (low + high) / 2
        low, high = (middle, high) if middle * run_up(middle) <= distance else (low, middle)
    return run_up(low) + distance / low


class Joint(Case):
    def test_every_shape_of_s_curve_is_fastest_and_within_its_limits(self):
        draw = random.Random(1)
        shapes = [(3, 1, 2, 10), (3, 1, 9, 4), (1, 9, 2, 20), (0.1, 9, 9, 4)]
        shapes += [tuple(round(draw.uniform(0.3, high), 3) for high in (2, 2, 4, 30)) for _ in range(8)]
        for distance, v, a, j in shapes:
            with self.subTest(distance=distance, v=v, a=a, j=j):
                out = self.records(f"rtraj joint --max-vel {v} --max-acc {a} --max-jerk {j} --rate 200",
                                   f"0\n{distance}\n")
                self.near(out[-1]["t"], shortest_time(distance, v, a, j) + 0.0025, 0.0025001)
                self.near(out[-1], {"q": [distance], "dq": [0], "ddq": [0]}, 0)
                self.assertLessEqual(peak(out, "dq"), v + 1e-12)
                self.assertLessEqual(peak(out, "ddq"), a + 1e-12)
                for x, y in zip(out, out[1:]):
                    self.near((y["q"][0] - x["q"][0]) * 200, (x["dq"][0] + y["dq"][0]) / 2, j / 200**2 / 11)
                    self.near((y["dq"][0] - x["dq"][0]) * 200, (x["ddq"][0] + y["ddq"][0]) / 2, j / 200 / 3.9)
                    self.near((y["ddq"][0] - x["ddq"][0]) * 200, 0, j + 1e-9)

    def test_different_joints_may_bound_speed_and_acceleration(self):
        out = self.records("rtraj joint --max-vel 1,9 --max-acc 9,1", "0,0\n2,-1\n")
        self.assertEqual([r["t"] for r in out], [k / 100 for k in range(251)])
        self.near([peak(out, "dq", 0), peak(out, "ddq", 1)], [1, 1])
        self.near([r["q"][0] for r in out], [-2 * r["q"][1] for r in out])

    def test_the_model_limits_the_speed(self):
        out = self.records("rtraj joint -m ur5e --max-acc 50", "0,0,0,0,0,0\n3,0,0,0,0,0\n")
        self.near(peak(out, "dq"), math.pi, 1e-6)

    def test_without_a_velocity_limit_it_warns_and_never_cruises(self):
        out = self.records("rtraj joint -m planar:1,1 --max-acc 2", "0,0\n2,0\n")
        self.near([out[-1]["t"], peak(out, "dq")], [2, 2])
        self.assertIn("--max-vel", self.stderr)

    def test_fields_hold_until_the_next_waypoint_and_dwell_is_used_up(self):
        given = [{"q": [0], "grip": 1, "dwell": 1}, {"q": [1], "grip": 2}, {"q": [1], "grip": 3},
                 {"q": [1], "grip": 4, "dwell": 1}]
        out = self.records("rtraj joint --max-vel 9 --rate 2", given)
        self.assertEqual([r["grip"] for r in out], [1] * 6 + [2, 3, 4, 4])
        self.near([r["q"][0] for r in out], [0, 0, 0, 0.125, 0.5, 0.875, 1, 1, 1, 1])
        self.assertFalse(any("dwell" in r for r in out))

    def test_each_episode_starts_afresh(self):
        out = self.records("rtraj joint", [{"episode": 1, "q": [0], "t": 7}, {"episode": 2, "q": [5, 5]}])
        self.assertEqual(out, [{"t": 0, "episode": 1, "q": [0], "dq": [0], "ddq": [0]},
                               {"t": 0, "episode": 2, "q": [5, 5], "dq": [0, 0], "ddq": [0, 0]}])

    def test_a_failed_waypoint_is_left_out_of_the_path(self):
        out = self.records("rtraj joint -m ur5e --rate 1", "0,0,0,0,0,0\n0,0,4,0,0,0\n0,0,1,0,0,0\n", status=1)
        self.assertEqual(out.pop(1)["error"]["code"], "limits")
        self.assertIn("stdin:2: elbow_joint", self.stderr)
        self.near([[r["t"], r["q"][2]] for r in out], [[0, 0], [1, 0.5], [2, 1]])

    def test_bad_input(self):
        given = '0,0\n1\n{"q":[0,0],"dwell":-1}\n1e300,0\n{"q"\n'
        self.assertEqual(self.codes("rtraj joint", given), [None, "bad_value", "bad_value", "too_large", "parse"])
        self.assertEqual(self.codes("rtraj joint --max-vel 1,2,3", "0,0\n"), ["bad_value"])
        self.refused("rtraj joint -m ur5e --max-acc 1,2", "--max-acc", "6 joints")
        self.refused("rtraj joint --max-vel 0", "--max-vel")


class Line(Case):
    def test_the_turn_keeps_step_with_the_travel_and_goes_the_short_way(self):
        out = self.records("rtraj line", [{"pos": [0, 0], "yaw": 3}, {"pos": [0.3, 0.4], "yaw": -3}])
        self.assertEqual(out[-1]["t"], 2.25)
        for record in out:
            yaw = 2 * math.atan2(*record["quat"][2:]) % math.tau
            self.near(yaw, 3 + (math.tau - 6) * math.hypot(*record["pos"]) / 0.5)
            self.assertNotIn("yaw", record)

    def test_a_pure_turn_takes_time(self):
        given = [{"pos": [1, 0], "yaw": 0}, {"pos": [1, 0], "yaw": 2}]
        self.assertEqual(self.records("rtraj line --turn-speed 1 --turn-acc 2", given)[-1]["t"], 2.5)

    def test_an_orientation_is_kept(self):
        out = self.records("rtraj line", [{"pos": [0, 0], "yaw": 1}, {"pos": [0.1, 0]}])
        self.near([r["quat"] for r in out], [[0, 0, math.sin(0.5), math.cos(0.5)]] * len(out))

    def test_a_path_without_orientation_goes_through_rik(self):
        for model, given in [("planar:1,1", "1,0.5\n1.2,0.2\n"), ("ur5e", "0.4,0.1,0.3\n0.4,0.3,0.4\n")]:
            path = self.records("rtraj line", given)
            self.assertNotIn("quat", path[-1])
            self.near(self.records(f"rik -m {model} | rfk -m {model}", path), path, 1e-6)


class Resample(Case):
    def test_a_cubic_is_exact(self):
        def state(t):
            return {"t": t, "q": [t**3 - t], "dq": [3 * t * t - 1], "ddq": [6 * t]}
        out = self.records("rtraj resample --rate 10", [state(t) for t in (-0.13, 0.3, 0.37, 1)])
        self.near(out, [state(k / 10) for k in range(-1, 11)])

    def test_lines_turns_and_held_fields(self):
        given = [{"t": t, "q": [t], "base_yaw": t, "x": t, "y": t, "frames": {"a": {"pos": [t, 0], "contact": t > 0}}}
                 for t in (0, 1)]
        self.near(self.records("rtraj resample --rate 4 --fields x", given)[1],
                  {"q": [0.25], "base_quat": [0, 0, math.sin(0.125), math.cos(0.125)], "x": 0.25, "y": 0,
                   "frames": {"a": {"pos": [0.25, 0, 0], "contact": False}}})

    def test_wall_clock_times_keep_their_ends(self):
        out = self.records("rtraj resample", [{"t": 1700000000.01, "q": [0]}, {"t": 1700000000.11, "q": [1]}])
        self.near([r["q"][0] for r in out], [k / 10 for k in range(11)], 1e-5)

    def test_nothing_is_made_up_across_a_failure_or_an_episode(self):
        given = [{"t": 0, "q": [0]}, {"t": 1, "q": "?"}, {"t": 2, "q": [2]}, {"episode": 2, "t": 0, "q": [7]}]
        out = self.records("rtraj resample", given, status=1)
        self.assertEqual([(r["t"], r.get("q")) for r in out], [(0, [0]), (1, None), (2, [2]), (0, [7])])


class Sources(Case):
    def test_random_holds_its_seed_exactly_and_bounds_its_count(self):
        draws = [self.one(f"rtraj random -m ur5e --random-seed {2 ** 60 + k}") for k in (0, 1)]
        self.assertNotEqual(*draws)
        self.refused("rtraj random -m ur5e -n 1e13", "--count")

    def test_random_fills_the_limits_and_repeats(self):
        out = self.records("rtraj random -m ur5e -n 500 --fields q,dq,ddq --max-acc 4")
        for field, joint, limit in [("q", 0, math.tau), ("q", 2, math.pi), ("dq", 1, math.pi), ("ddq", 5, 4)]:
            values = [r[field][joint] / limit for r in out]
            self.near([min(values), max(values)], [-0.98, 0.98], 0.02)
        self.assertEqual(self.one("rtraj random -m ur5e"), {"q": out[0]["q"]})
        self.assertNotEqual(self.one("rtraj random -m ur5e --random-seed 1"), {"q": out[0]["q"]})
        self.refused("rtraj random -m ur5e --fields pos", "pos")

    def test_grid_has_round_numbers_and_its_far_faces(self):
        self.assertEqual(self.records("rtraj grid --box -0.3,0,1,0.3,0.15,1 --spacing 100mm"),
                         [{"pos": [x / 10, y / 10, 1]} for y in (0, 1) for x in range(-3, 4)])

    def test_grid_carries_an_orientation(self):
        self.near(self.one("rtraj grid --box 0,0,0,0 --spacing 1 --yaw 90deg --pos 1,2,3"),
                  {"pos": [1, 2, 3], "quat": [0, 0, 0.5**0.5, 0.5**0.5]})

    def test_bad_grids(self):
        self.refused("rtraj grid", "--box", "--spacing")
        self.refused("rtraj grid --box 1,0,0,1 --spacing 1", "low corner")
        self.refused("rtraj grid --box 0,0,1,1 --spacing 1e-9", "--spacing")
        self.refused("rtraj grid --box 0,0,1,1 --spacing 1 --quat 0,0,0,2", "quat")
