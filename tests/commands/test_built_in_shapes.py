"""The built-in robots' shapes: they cover the links, and leave ordinary motions free."""

import random

from shell import Case


class BuiltInShapes(Case):
    def collisions(self, command, given=""):
        return [record["pairs"] for record in self.records(f"{command} --pairs", given) if record["collision"]]

    def test_every_robot_is_free_in_its_poses_and_has_a_shape_near_its_tips(self):
        for name in (about["name"] for about in self.records("rmodel list")):
            with self.subTest(name):
                model = self.one(f"rmodel -m {name}")
                poses = [{"q": q} for pose, q in model["poses"].items() if pose != "rest_position"]
                poses = poses or [{"q": [0] * len(model["joints"])}]
                self.assertEqual(self.collisions(f"rcollide check -m {name}", poses), [])
                self.assertEqual(self.stderr, "")
                placed = self.one(f"rfk -m {name}", poses[:1])
                reach = 0.09 if name == "ur5e-rg6" else 0.005  # Its tip is between the open fingers.
                probes = [{**poses[0], "obstacles": [{"sphere": reach, "pos": tip["pos"]}]}
                          for tip in placed.get("frames", {"": placed}).values()]
                self.assertEqual(len(self.collisions(f"rcollide check -m {name}", probes)), len(probes))

    def test_the_ur5e_is_free_about_home_with_any_turn_of_its_wrist(self):
        rng = random.Random(1)
        home = self.one("rmodel -m ur5e")["poses"]["home"]
        given = [{"q": [q + rng.uniform(-most, most) for q, most in zip(home, (3, 0.7, 0.7, 0.7, 1.5, 3))]}
                 for _ in range(300)]
        self.assertEqual(self.collisions("rcollide check -m ur5e", given), [])

    def test_the_ur5e_leaves_room_for_a_margin(self):
        self.assertEqual(self.collisions("rcollide check -m ur5e --margin 0.03 --q home"), [])

    def test_the_ur5e_hits_itself_when_folded(self):
        self.assertEqual(len(self.collisions("rcollide check -m ur5e", [{"q": [0, -1.57, 3, 0, 0, 0]}])), 1)

    def test_the_ur5e_holds_its_links_centres_of_mass(self):
        centres = {"link1": [0, -0.02561, 0.00193], "link2": [0.2125, 0, 0.11336], "link3": [0.15, 0, 0.0265],
                   "link4": [0, -0.0018, 0.01634], "link5": [0, 0.0018, 0.01634], "link6": [0, 0, -0.001159]}
        for link, (x, y, z) in centres.items():
            placed = self.one(f"rfk -m ur5e --q home -f {link} --tool={x},{y},{z}")
            probe = {"q": placed["q"], "obstacles": [{"name": "probe", "sphere": 1e-4, "pos": placed["pos"]}]}
            self.assertEqual(self.collisions("rcollide check -m ur5e", [probe]), [[[link, "probe"]]])

    def test_rex_trots_freely(self):
        for name in ("rex", "rex-arm"):
            walk = f"rgait -m {name} --vel 0.15,0 --duration 1 | rik -m {name} | rcollide check -m {name}"
            self.assertEqual(self.collisions(walk), [])

    def test_an_export_leaves_them_out(self):
        self.assertNotIn("<collision", self.text("rmodel export -m ur5e"))
