"""Gaits, balance and contact."""

import math
import random

from robots import link, urdf
from shell import Case


class Gaits(Case):
    def test_a_stance_foot_stays_put_in_the_world_while_the_body_turns(self):
        out = self.records("rgait -m rex --vel 0.2,0 --yaw-rate 0.5 --duration 0.23")
        for r in out:
            angle, (x, y, z) = 0.5 * r["t"], r["frames"]["FL"]["pos"]
            world = [0.4 * math.sin(angle) + x * math.cos(angle) - y * math.sin(angle),
                     0.4 * (1 - math.cos(angle)) + x * math.sin(angle) + y * math.cos(angle), z]
            self.near(world, out[0]["frames"]["FL"]["pos"])

    def test_a_duration_without_end_is_refused(self):
        for command in ("rgait -m rex --duration 1e11", "rgait rex --duration 1 --rate 1e308"):
            self.assertEqual(self.text(command, status=2), "")
            self.assertIn("--duration", self.stderr)

    def test_each_gait_pairs_its_own_feet(self):
        for gait, partner in (("trot", "RR"), ("pace", "RL"), ("bound", "FR"), ("walk", None), ("gallop", None)):
            out = [r["frames"] for r in self.records(f"rgait -m rex --gait {gait} --clearance 0.03 --duration 0.4")]
            same = [foot for foot in ("FR", "RL", "RR") if all(f[foot]["contact"] == f["FL"]["contact"] for f in out)]
            self.assertEqual(same, [partner] if partner else [])
            self.near(max(f["FL"]["pos"][2] for f in out), -0.17, 1e-6)

    def test_a_wild_command_never_makes_a_foot_jump(self):
        rng = random.Random(1)
        given = [{"t": k / 1000, "vel": [rng.uniform(-0.3, 0.3), rng.uniform(-0.3, 0.3)]} for k in range(3000)]
        feet = [r["frames"]["RL"]["pos"] for r in self.records("rgait -m rex", given)]
        self.assertLess(max(map(math.dist, feet, feet[1:])), 0.002)

    def test_a_long_gap_lands_where_short_steps_do(self):
        fine = self.records("rgait -m rex --vel 0.1,0.05 --yaw-rate 0.3 --duration 4.3")[-1]
        out = self.records("rgait -m rex --vel 0.1,0.05 --yaw-rate 0.3 --max-gap 1e300",
                           [{"t": t} for t in (0, 4.3, 4e8 + 0.3, 1e200)], status=1)
        self.near(out[1:3], [{"frames": fine["frames"]}] * 2, 1e-6)
        self.assertEqual(out[3]["error"]["code"], "time")

    def test_a_tool_offset_moves_the_feet(self):
        rex = "-m rex --tool 0,0,-0.02"
        home = self.one(f"rfk {rex} --q home")["frames"]["FL"]["pos"]
        self.assertLess(home[2], -0.21)
        self.near(self.one(f"rgait {rex} --duration 0")["frames"]["FL"]["pos"][2], home[2])

    def test_forward_kinematics_inverts_the_rex_solver(self):
        plan = self.records("rgait rex --duration 0.6 --w-rot 0.3")
        self.near(self.records("rik rex -m rex-arm | rfk -m rex-arm", plan), plan)

    def test_rex_walks_where_it_is_told(self):
        for command, goal in (("--vel 0.15,0", [0.75, 0]), ("--vel 0,-0.1", [0, -0.5])):
            out = self.records(f"rgait -m rex {command} --duration 5 | rik -m rex | "
                               "rmotor -m rex --kp-pwm 3 --kd-pwm 0.02 --sim --ground")
            self.assertLess(math.dist(out[-1]["base_pos"][:2], goal), 0.3 * math.hypot(*goal))
            self.assertFalse(any(r["fallen"] for r in out))


class Balance(Case):
    def test_the_zmp_of_a_cart_on_a_table(self):
        self.write("m.urdf", urdf(link("cart", 2, "0.05 0 0.981")))
        self.near(self.one("rdyn balance -m m.urdf --floating --q '[]' --contact cart --sole 0.4,0.2 "
                           "--base-accel 1,0,0,0,0,0"),
                  {"margin": 0.1, "zmp": [-0.05, 0, 0],
                   "support": [[-0.2, -0.1], [0.2, -0.1], [0.2, 0.1], [-0.2, 0.1]]})

    def test_the_stance_foot_is_at_rest(self):
        given = [{"t": k / 1000, "q": [0.2 * math.sin(j + k / 300) for j in range(29)]} for k in range(5)]
        out = self.records("rsmooth diff | rdyn balance -m humanoid --stance left_foot | "
                           "rfk -m humanoid -f left_foot --with-twist", given)
        self.near(out[2], {"pos": [0] * 3, "twist": [0] * 6})
        change = [(b - a) * 500 for a, b in zip(out[1]["base_twist"], out[3]["base_twist"])]
        self.near(out[2]["base_accel"], change, 1e-3)
        uneven = self.codes("rdyn balance -m humanoid --contact left_foot,right_foot", given[:1])
        self.assertEqual(uneven, ["bad_value"])

    def test_contact_loads_hold_the_robot_still(self):
        command = "rdyn -m rex --contact FL,FR,RL,RR"
        out = self.one(f"{command} --q home | {command} | rdyn forward -m rex --floating")
        self.near(out, {"base_wrench": [0] * 6, "ddq": [0] * 12, "base_accel": [0] * 6}, 1e-8)
        self.near(out["frames"]["FL"]["wrench"][3:], [0] * 3)

    def test_the_humanoid_stands_for_ten_seconds(self):
        out = self.records("rpd -m humanoid --sim --ground --q-des home --t 0 --hold 10")
        self.near(out[-1], {"base_pos": out[0]["base_pos"], "fallen": False, "base_twist": [0] * 6}, 0.02)
        self.near(sum(c["force"][2] for c in out[-1]["contacts"]), 70 * 9.81, 0.5)


class Contact(Case):
    SHAPES = ('<box size="0.2 0.15 0.1"/>', '<sphere radius="0.1"/>', '<cylinder radius="0.08" length="0.2"/>',
              '<capsule radius="0.05" length="0.2"/>')

    def test_thrown_shapes_lose_energy_stay_in_the_cone_and_above_ground(self):
        rng = random.Random(1)
        for shape in self.SHAPES:
            collision = f"<collision><geometry>{shape}</geometry></collision>"
            self.write("m.urdf", urdf(link("thing", 2, "0 0 0", collision)))
            mu = rng.uniform(0.2, 1)
            given = [{"episode": e, "t": 0, "tau": [], "base_pos0": [0, 0, 0.4],
                      "base_rpy0": [rng.uniform(-3, 3) for _ in "rpy"],
                      "base_twist": [rng.uniform(-k, k) for k in (2, 2, 2, 6, 6, 6)]} for e in range(6)]
            out = self.records(f"rdyn sim -m m.urdf --floating --ground --mu {mu} --hold 1.2 | "
                               "rdyn terms -m m.urdf --floating --only episode,kinetic,potential,contacts", given)
            self.assertGreater(sum(bool(r["contacts"]) for r in out), 1000)
            for a, b in zip(out, out[1:]):
                # Lifting a body out of an overlap past the slop gives back the energy of that height, and no more.
                overlap = max([0] + [-c["pos"][2] - 5e-5 for c in b["contacts"]])
                gain = b["kinetic"] + b["potential"] - a["kinetic"] - a["potential"]
                self.assertTrue(a["episode"] != b["episode"] or gain <= 2 * 9.81 * overlap + 1e-6, (shape, gain))
                for contact in b["contacts"]:
                    self.assertLessEqual(math.hypot(*contact["force"][:2]), mu * contact["force"][2] + 1e-9)
                    self.assertGreater(contact["pos"][2], -0.001)

    def test_a_cube_slides_alike_in_every_direction(self):
        for angle in (0, 0.4, math.pi / 4):
            gravity = f"{6 * math.cos(angle)},{6 * math.sin(angle)},-10"
            out = self.one(f"rdyn sim -m reacher --ground --mu 0.4 --cube 0.1,1,0,0,0.05 "
                           f"--gravity {gravity} --tau 0 --step 1")
            self.near(out["cube_pos"], [math.cos(angle), math.sin(angle), 0.05], 0.003)

    def test_a_limp_robot_falls_and_lies_still(self):
        out = self.one("rdyn sim -m humanoid --ground --damping 2 --tau 0 --step 8")
        self.assertTrue(out["fallen"])
        self.near(out["base_twist"], [0] * 6, 0.05)
        self.assertGreater(min(c["pos"][2] for c in out["contacts"]), -0.001)
