"""rcollide, and the meshes, scenes and SRDFs that it reads, against distances worked out by hand."""

import math
import random
import struct

from bodies import binary_stl, brick, obj, plotter, snake, snake_clearance, text_stl
from shell import Case, jsonl

DOT = {"name": "dot", "sphere": 0.01}
BRICK = brick((0, 0, -0.1), (0.2, 0.4, 0.1))
CURLED = "--q 0,2.4,2.4"  # The snake's third rod crosses its first.


class Bodies(Case):
    def setUp(self):
        super().setUp()
        self.write("plotter.urdf", plotter())
        self.write("snake.urdf", snake())
        self.write("dot.json", [DOT])

    def column(self, field, command, postures):
        return [record[field] for record in self.records(command, [{"q": q} for q in postures])]


class Meshes(Bodies):
    def distances(self, name, more="", options=""):
        """From the dot to the mesh, when the dot is 1 m from the mesh's origin along +x, -x and +y."""
        self.write("kit/urdf/robot.urdf", plotter(f'<mesh filename="{name}" {more}/>'))
        return self.column("distance", f"rcollide distance -m kit/urdf/robot.urdf --scene dot.json {options}",
                           [[-1, 0], [1, 0], [0, -1]])

    def test_each_format_and_way_of_naming_gives_the_same_brick(self):
        self.write("kit/urdf/a.STL", binary_stl(BRICK))
        self.write("kit/b.stl", text_stl(BRICK))
        self.write("elsewhere/other/c.obj", obj(BRICK[:5], BRICK[5:]))
        for name in ("a.STL", "../b.stl", "package://kit/b.stl", f"file://{self.folder}/kit/b.stl",
                     "package://other/c.obj"):
            self.near(self.distances(name, options="--package-path elsewhere"), [0.79, 0.99, 0.59], 1e-6, name)
            self.assertEqual(self.stderr, "")
        self.near(self.distances("a.STL", 'scale="-2 0.5 1"'), [0.99, 0.59, 0.79], 1e-6)

    def test_every_part_of_a_file_keeps_its_own_vertices(self):
        self.write("kit/urdf/two.obj", obj(BRICK, brick((-0.7, -0.1, -0.1), (-0.6, 0.1, 0.1))))
        self.near(self.distances("two.obj"), [0.79, 0.29, 0.59], 1e-6)

    def test_a_bad_mesh_is_named_with_its_line_and_cause(self):
        self.write("cut.stl", text_stl(BRICK)[:-200])
        self.write("short.stl", binary_stl(BRICK)[:-50])
        self.write("lines.obj", "v 0 0 0\nv 1 0 0\nl 1 2\n")
        self.write("nan.stl", binary_stl([[(0, 0, math.nan), (1, 0, 0), (0, 1, 0)]]))
        self.write("part.step", "ISO-10303-21;")
        self.write("huge.stl", bytes(80) + struct.pack("<I", 2000001))
        self.text(f"truncate -s {84 + 50 * 2000001} huge.stl")
        for name, cause in (("cut.stl", "endsolid"), ("short.stl", "12 triangles need 684"), ("nan.stl", "finite"),
                            ("lines.obj", "no triangles"), ("part.step", "not an STL"), ("huge.stl", "limit"),
                            ("package://kit/gone.stl", f"{self.folder}/kit/gone.stl")):
            self.write("robot.urdf", plotter(f'<mesh filename="{name}"/>'))
            self.refused("rcollide -m robot.urdf --q 0,0", "robot.urdf:3", name, cause)
            self.near(self.one("rfk -m robot.urdf --q 1,2")["pos"], [1, 2, 0])

    def test_a_shape_that_cannot_be_read_is_never_left_out(self):
        self.write("robot.urdf", plotter('<cone radius="1"/>'))
        self.refused("rcollide -m robot.urdf --q 0,0", "robot.urdf:3", "pen")
        self.write("bare.json", {"convention": "standard", "dh": [{"a": 1}]})
        self.refused("rcollide -m bare.json --q 0", "no collision shapes")

    def test_mjcf_geoms(self):
        """An ellipsoid, a mesh with a class and a reference pose, and a listed pair whose bits do not match."""
        def distance(geom, rest=""):
            self.write("robot.xml", f"""<mujoco><compiler assetdir="parts"/>{rest}<worldbody><body name="pen">
                <inertial pos="0 0 0" mass="1" diaginertia="1 1 1"/><joint type="slide" axis="1 0 0"/>{geom}</body>
                <body name="far" pos="-3 0 0"><joint type="slide"/><geom name="b" size="0.5"/></body>
                </worldbody></mujoco>""")
            return self.one("rcollide distance -m robot.xml --q 0,0")["distance"]

        self.near(distance('<geom type="ellipsoid" size="0.3 0.2 0.1"/>'), 2.2, 1e-6)
        self.write("parts/brick.stl", binary_stl(BRICK))
        self.near(distance('<geom type="mesh" mesh="brick"/>', """<default><mesh scale="2 1 1"/></default>
            <asset><mesh file="brick.stl" refpos="0 0.1 0" refquat="1 0 0 -1"/></asset>"""), 1.9, 1e-6)
        ghost = '<geom name="a" size="0.5" contype="0" conaffinity="0"/>'
        self.assertIsNone(distance(ghost))
        self.near(distance(ghost, '<contact><pair geom1="a" geom2="b"/></contact>'), 2, 1e-6)

    def test_the_shapes_of_a_json_model_are_not_exported(self):
        self.write("robot.json", {"urdf": "plotter.urdf", "shapes": {"rail": [{"box": [1, 1, 1], "pos": [0, 2, 0]}]}})
        self.near(self.one("rcollide distance -m robot.json --scene dot.json --q 0,2")["distance"], 1.49, 1e-6)
        self.assertEqual(self.text("rmodel export -m robot.json"), self.text("rmodel export -m plotter.urdf"))


class Scenes(Bodies):
    def test_a_bad_scene_is_named_with_its_line_and_cause(self):
        for second, cause in (('{"sphere":1,"position":[1,0,0]}', 'did you mean "pos"'), ('{"sphere":0}', "above 0"),
                              ('{"sphere":1,"box":[1,1,1]}', "exactly one"), ('{"sphere":1,"on":"pan"}', "pen"),
                              ('{"sphere":"1deg"}', "1deg"), ('{"sphere":1,"quat":[0,0,0,2]}', "length 2"),
                              ('{"sphere":1,"pos":null}', "pos"), ('{"sphere":1,', "not valid JSON"),
                              ('{"mesh":"gone.stl"}', "tried cell/gone.stl")):
            self.write("cell/scene.jsonl", jsonl([DOT]) + second)
            self.refused("rcollide -m plotter.urdf --scene cell/scene.jsonl --q 0,0", "cell/scene.jsonl:2", cause)

    def test_a_scene_that_may_have_lost_obstacles_is_refused(self):
        for text, cause in (("", "empty"), ('[{"sphere":1},\n', "cut off")):
            self.write("scene.json", text)
            self.refused("rcollide -m plotter.urdf --scene scene.json --q 0,0", cause)
        self.write("scene.json", [])
        self.assertFalse(self.one("rcollide -m plotter.urdf --scene scene.json --q 0,0")["collision"])

    def test_too_many_obstacles_are_refused(self):
        self.write("scene.jsonl", '{"sphere":1}\n' * 100001)
        self.refused("rcollide -m plotter.urdf --scene scene.jsonl --q 0,0", "scene.jsonl:100001", "limit")

    def test_the_nearest_of_many_obstacles_is_found(self):
        rng = random.Random(1)
        posts = [{"sphere": rng.uniform(0.01, 0.1), "pos": [rng.uniform(-20, 20), rng.uniform(-20, 20), 0]}
                 for _ in range(300)]
        self.write("posts.json", posts)
        postures = [[rng.uniform(-3, 3), rng.uniform(-1, 1), rng.uniform(-1, 1)] for _ in range(41)]
        expected = [max(min(snake_clearance(q, post) for post in posts), 0) for q in postures]
        self.write("all.srdf", '<robot><disable_default_collisions link="rod1"/></robot>')
        command = "rcollide distance -m snake.urdf --srdf all.srdf --scene posts.json"
        self.near(self.column("distance", command, postures), expected, 1e-6)

    def test_the_bytes_are_the_same_at_any_thread_count_and_simd_width(self):
        self.write("pen.stl", binary_stl(BRICK))
        self.write("scene.json", [{"mesh": "pen.stl", "pos": [1, 1, 0]}, {"mesh": "pen.stl", "on": "tip"}])
        self.text("rtraj random -m snake.urdf --count 1500 --only q |"
                  "jq -c '.episode = (input_line_number / 10 | floor)' >postures.jsonl")
        for verb in ("distance", "check --sweep --pairs"):
            command = f"rcollide {verb} -m snake.urdf --scene scene.json postures.jsonl"
            self.assertEqual(self.text(f"RKIT_SIMD=off {command} -j 1"), self.text(f"{command} -j 3"))


class Pairs(Bodies):
    def test_what_a_link_carries_is_checked_against_a_link_that_it_never_meets(self):
        self.write("rod.json", [{"name": "rod", "sphere": 0.1, "on": "rod3", "pos": [0.7, 0, 0]}])
        for reason, pairs in (("Never", [["rod", "rod1"]]), ("User", [])):
            self.write("a.srdf", f'<robot><disable_collisions link1="rod1" link2="rod3" reason="{reason}"/></robot>')
            self.assertEqual(self.one(f"rcollide -m snake.urdf --srdf a.srdf --scene rod.json --pairs {CURLED}")["pairs"],
                             pairs)

    def test_each_pair_that_is_left_out_says_why(self):
        self.write("robot.json", {"urdf": "snake.urdf", "disabled_pairs": [["rod3", "rod1"]]})
        for model, why in (("snake.urdf", None), ("robot.json", "disabled by the model")):
            rows = {(row["a"], row["b"]): row for row in self.records(f"rcollide pairs -m {model}")}
            self.assertEqual(len(rows), 10)
            self.near(rows["rod1", "rod3"], {"checked": why is None, "why": why})
            self.assertEqual(self.one(f"rcollide -m {model} {CURLED}")["collision"], why is None)

    def test_a_wrong_srdf_is_refused_or_warns(self):
        self.refused(f"rcollide -m snake.urdf --srdf snake.urdf {CURLED}", "snake.urdf:1", "not an SRDF")
        self.write("a.srdf", '<robot>\n<disable_collisions link1="hip" link2="knee"/></robot>')
        self.assertTrue(self.one(f"rcollide -m snake.urdf --srdf a.srdf {CURLED}")["collision"])
        self.assertIn("a.srdf:2", self.stderr)


class Sweeps(Bodies):
    def test_a_graze_is_told_from_a_miss_by_a_hundredth_of_a_millimetre(self):
        for gap, collides in ((-1e-7, True), (1e-5, False)):
            pin = {"sphere": 0.001, "pos": [(3.051 + gap) * math.cos(0.4), (3.051 + gap) * math.sin(0.4), 0]}
            given = [{"q": [angle, 0, 0], "obstacles": [pin]} for angle in (-2.9, 2.3)]
            found = self.records("rcollide -m snake.urdf --sweep", given)
            self.assertEqual([record["collision"] for record in found], [False, collides])

    def test_a_sweep_follows_the_base_and_bridges_a_failed_record(self):
        given = [{"q": [0, 0], "base_pos": [-1, 0, 0]}, {"q": [0]}, {"q": [0, 0], "base_pos": [1, 0, 0]}]
        found = self.records("rcollide -m plotter.urdf --scene dot.json --sweep", given, status=1)
        self.assertEqual([record.get("collision") for record in found], [False, None, True])

    def test_strict_names_the_first_collision_and_passes_no_empty_input(self):
        command = "rcollide -m plotter.urdf --scene dot.json --strict"
        self.text(command, [{"q": [1, 0]}, {"q": [0, 0]}, {"q": [0, 0]}], status=1)
        self.assertIn("stdin:2: pen touches dot; 2 of 3", self.stderr)
        self.text(command, status=1)

    def test_an_endless_move_is_refused_at_once(self):
        given = [{"q": [angle, 0, 0]} for angle in (0, 1e5, 1e300)]
        self.assertEqual(self.codes("rcollide -m snake.urdf --sweep", given), [None, "too_large", "too_large"])
