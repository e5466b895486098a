"""What a collision check could pass over in silence: locked joints, carried parts, and slips in its input."""

from bodies import plotter, snake
from shell import Case

BAR = {"name": "bar", "box": [0.02, 1.6, 0.02], "on": "rod3", "pos": [0.3, 0, 0]}


class Unchecked(Case):
    def setUp(self):
        super().setUp()
        self.write("snake.urdf", snake())
        self.write("plotter.urdf", plotter())

    def pairs(self, options, record):
        return self.one(f"rcollide -m snake.urdf --pairs {options}", [record])["pairs"]

    def test_a_link_beyond_a_locked_joint_still_strikes_the_arm(self):
        """Two turns of 2.5 rad close a triangle of rods."""
        self.assertEqual(self.pairs("--lock rod3_joint=2.5", {"q": [0, 2.5]}), [["rod1", "rod3"]])
        self.assertEqual(self.pairs("--lock rod3_joint=0", {"q": [0, 2.5]}), [])

    def test_a_locked_link_still_strikes_an_obstacle(self):
        ball = {"name": "ball", "sphere": 0.1, "pos": [0.5, 0.1, 0]}
        self.assertEqual(self.pairs("--lock rod1_joint=0", {"q": [0, 0], "obstacles": [ball]}), [["ball", "rod1"]])

    def test_a_carried_part_strikes_the_link_before_its_own(self):
        self.assertEqual(self.pairs("", {"q": [0, 0, 0], "obstacles": [BAR]}), [])
        self.assertEqual(self.pairs("", {"q": [0, 0, 2.3], "obstacles": [BAR]}), [["bar", "rod2"]])
        collar = {"sphere": 0.2, "on": "rod3"}
        self.assertEqual(self.pairs("", {"q": [0, 0, 2.3], "obstacles": [collar]}), [])

    def test_a_part_is_carried_all_the_way_from_where_it_lay(self):
        part = {"name": "part", "sphere": 0.3}
        post = {"name": "post", "sphere": 0.2, "pos": [1, -0.5, 0]}
        way = [{"q0": [-1, 1], "q": [0, 0], "obstacles": [post, part | {"pos": [0, -0.5, 0]}]},
               {"q": [2, 0], "obstacles": [part | {"on": "pen", "pos": [0, -0.5, 0]}]}]
        samples = self.records("rplan -m plotter.urdf --blend | rtraj path -m plotter.urdf --max-acc 9", way)
        self.assertEqual(self.stderr, "")
        for sample in samples[[s["q"] for s in samples].index([0, 0]):]:
            self.assertEqual(sample["obstacles"], [post, way[1]["obstacles"][0]])
            self.assertGreater((sample["q"][0] - 1) ** 2 + sample["q"][1] ** 2, 0.5 ** 2)

    def test_slips_warn(self):
        for fields, word in (({"obstacle": []}, "obstacles"), ({"base_position": [1, 0, 0]}, "base_pos"),
                             ({"obstacles": [{"box": [40, 40, 9], "pos": [500, 0, 0]}]}, "millimetres")):
            for tool in ("rcollide", "rplan"):
                self.text(f"{tool} -m plotter.urdf", [{"q": [0, 0]} | fields])
                self.assertIn(word, self.stderr)

    def test_shapes_on_the_base_alone_are_refused(self):
        self.write("post.json", {"model": "planar:1", "shapes": {"base": [{"sphere": 0.1}]}})
        self.refused("rcollide -m post.json --q 0", "links that move")

    def test_rik_keeps_a_margin(self):
        target = [{"pos": [0, 0, 0], "obstacles": [{"sphere": 0.1, "pos": [0.25, 0, 0]}]}]
        for verb in ("solve", "all"):
            self.assertEqual(self.codes(f"rik {verb} -m plotter.urdf --margin 0.04", target)[0], None)
            self.assertEqual(self.codes(f"rik {verb} -m plotter.urdf --margin 0.06", target), ["collision"])
