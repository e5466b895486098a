"""rplot series --limits and --split."""

import math

import test_rplot
from robots import two_links
from test_rplot import BLUE, RED

GREY = (68, 68, 68)
SWING = [{"t": k / 10, **{name: [size * math.sin(k / 5), size * math.cos(k / 5)]
                          for name, size in (("q", 0.4), ("q_des", 0.5), ("dq", 1), ("tau", 5), ("delta_q", 1))}}
         for k in range(50)]


class JointsCase(test_rplot.PlotCase):
    def setUp(self):
        super().setUp()
        self.write("m.urdf", two_links(first='<limit lower="-1" upper="2" velocity="3" effort="8"/>',
                                       second='<limit lower="-0.7" upper="2" velocity="3" effort="900"/>'))


class Limits(JointsCase):
    def levels(self, picture, colour):
        return sorted({line[0][1] for line in picture.lines(colour) if len(line) == 2})

    def test_each_field_has_its_own_limits_in_the_unit_shown(self):
        for words, expected in (("q.a", [-1, 2]), ("q_des.1", [-0.7, 2]), ("dq", [-3, 3]), ("tau.a", [-8, 8]),
                                ("q.a --units deg", [math.degrees(-1), math.degrees(2)])):
            picture = self.picture(f"rplot {words} -m m.urdf --limits", SWING)
            self.near(self.levels(picture, GREY), expected, expected[1] / 500)
            self.assertEqual(self.stderr, "")

    def test_limits_that_differ_have_their_joints_colours(self):
        picture = self.picture("rplot q -m m.urdf --limits", SWING)
        self.near([self.levels(picture, BLUE), self.levels(picture, RED)], [[-1, 2], [-0.7, 2]], 0.005)
        self.assertIn("b (-0.7 to 2)", picture.texts)

    def test_joints_take_turns_along_a_limit_that_they_share(self):
        picture = self.picture("rplot q -m m.urdf --limits", SWING)
        stretches = sorted((line[0][0], line[1][0], colour) for colour in (BLUE, RED) for line in picture.lines(colour)
                           if len(line) == 2 and line[0][1] > 1.9)
        self.assertEqual([colour for _, _, colour in stretches], [BLUE, RED] * 4)
        self.near([0] + [end for _, end, _ in stretches], [start for start, _, _ in stretches] + [4.9], 0.005)

    def test_a_far_limit_is_named_and_does_not_flatten_the_data(self):
        picture = self.picture("rplot tau.b -m m.urdf --limits", SWING)
        self.assertIn("limits ±900, off scale", picture.texts)
        self.assertLess(max(value for _, value in picture.axes[1]), 6)

    def test_in_text_they_are_rows_of_dots(self):
        rows = self.text("rplot tau.a -m m.urdf --limits", SWING).splitlines()
        self.assertIn("limits ±8", rows[0])
        self.assertEqual(sum("." * 60 in row for row in rows), 2)

    def test_it_needs_a_model_that_limits_what_is_drawn(self):
        self.refused("rplot q --limits", "--limits", "-m", given=SWING)
        for words in ("delta_q -m m.urdf", "dq -m planar:1,1"):
            self.assertEqual(self.text(f"rplot {words}", SWING), self.text(f"rplot {words} --limits", SWING))
            self.assertIn("--limits has no effect", self.stderr)


class Split(JointsCase):
    def test_a_joints_panel_is_what_it_would_be_alone(self):
        split = self.text("rplot dq -m m.urdf --split --limits --size 60x24", SWING).splitlines()
        for name, top in (("a", 0), ("b", 11)):
            alone = self.text(f"rplot dq.{name} -m m.urdf --limits --size 60x13", SWING).splitlines()
            self.assertEqual(split[top:top + 11], alone[:11])

    def test_fields_of_one_unit_share_a_panel_and_a_legend(self):
        texts = self.picture("rplot q,tau,q_des -m m.urdf --split --limits --title Swing", SWING).texts
        for words in ("a: q, q_des (rad)", "b: q, q_des (rad)", "tau.a (N·m)", "tau.b (N·m)", "q_des", "limits ±8",
                      "Swing"):
            self.assertEqual(texts.count(words), 1, words)

    def test_many_joints_need_no_model_and_fit_any_size(self):
        given = [{"q": [k * j for j in range(30)]} for k in range(3)]
        for size in ("", "--size 300x150", "--size 2000x300"):
            texts = self.picture(f"rplot q --split {size}", given).texts
            self.assertEqual([text.split()[0] for text in texts if text.startswith("q.")],
                             [f"q.{j}" for j in range(30)])

    def test_it_warns_if_there_is_nothing_to_split(self):
        self.text("rplot q.0,tau.0 --split", SWING)
        self.assertIn("--split has no effect", self.stderr)
