"""rmodel show, check and export."""

import random
import shlex
from xml.etree import ElementTree

from robots import SEVEN, joint, link, two_links, urdf
from shell import ROOT, Case

LIMIT = '<limit lower="-1" upper="1" effort="5" velocity="2"/>'
SOUND = two_links(LIMIT, LIMIT)


class Show(Case):
    def test_the_table_obeys_units(self):
        self.write("m.urdf", SOUND.replace('type="revolute"', 'type="prismatic"', 1))
        rows = [line.split() for line in self.text("rmodel -m m.urdf --units deg,mm").split("\n")]
        self.assertEqual([row[1:] for row in rows[3:5]],
                         [["mm", "-1000", "1000", "2000", "5"], ["deg", "-57.296", "57.296", "114.59", "5"]])
        self.assertEqual(self.stderr, "")


class Check(Case):
    def test_a_sound_model_empties_the_file_of_findings(self):
        self.write("found", "an old finding\n")
        self.assertEqual(self.text("rmodel check -m ur5e -o found && cat found"), "")
        self.assertEqual(self.stderr, "")

    def test_sound_models_give_nothing(self):
        self.write("m.urdf", SOUND)
        for name in ("m.urdf", "ur5e", "ur5e-elbow", "ur5e-rg6", "humanoid"):
            self.assertEqual(self.records(f"rmodel check -m {name}"), [], name)

    def test_each_fault_is_one_finding(self):
        for old, new, severity, line, words in (
                ('izz="0.01"', 'izz="0.03"', "error", 3, "sum of the others"),
                ('ixy="0"', 'ixy="0.02"', "error", 3, "-0.01, 0.01 and 0.03"),
                ('value="1"', 'value="-1"', "error", 3, "negative mass"),
                ('value="1"', 'value="3500"', "warning", 3, "grams"),
                ('"0.01" iyy="0.01" izz="0.01"', '"900" iyy="900" izz="900"', "warning", 3, "kg·m²"),
                (link("upper"), link("upper", 0), "warning", 3, "upper is moved by a"),
                (link("fore"), link("fore", 0), "error", 4, "carries none"),
                (LIMIT, "", "warning", 6, "lacks limits: velocity, effort"),
                ('lower="-1"', 'lower="0.5"', "warning", 6, "0 is outside"),
                ('upper="1"', 'upper="170"', "warning", 6, "degrees"),
                ('velocity="2"', 'velocity="180"', "warning", 6, "degrees a second"),
                ('xyz="1 0 0"', 'xyz="425 0 0"', "warning", 7, "millimetres")):
            self.write("m.urdf", SOUND.replace(old, new, 1))
            finding = self.one("rmodel check -m m.urdf", status=1)
            self.near(finding, {"severity": severity, "where": f"m.urdf:{line}"}, where=words)
            self.assertIn(words, finding["message"])

    def test_a_home_outside_its_range(self):
        self.write("m.urdf", SOUND)
        self.write("m.json", {"urdf": "m.urdf", "poses": {"home": [0, 1.5]}})
        self.assertIn("home puts joint b at 1.5", self.one("rmodel check -m m.json", status=1)["message"])


class Export(Case):
    def test_options_that_cannot_change_a_urdf_warn(self):
        plain = self.text("rmodel export -m ur5e")
        for option in ("--precision 3", "--friction", "--frame tool0"):
            self.assertEqual(self.text(f"rmodel export -m ur5e {option}"), plain)
            self.assertIn(f"{option.split()[0]} has no effect", self.stderr)

    def same_robot(self, options, again=""):
        """Exports, and compares limits, every frame and the torques. Returns the URDF's tree and the warnings."""
        self.write("out.urdf", self.text(f"rmodel export {options}"))
        warnings, copy = self.stderr, f"-m out.urdf {again}"
        shown = self.one(f"rmodel {options}")
        keys = "name", "joints", "lower", "upper", "velocity", "effort", "mass", "floating"
        self.near(self.one(f"rmodel {copy}"), {key: shown[key] for key in keys})
        draw = random.Random(1)
        state = {key: [draw.uniform(-1, 1) for _ in shown["joints"]] for key in ("q", "dq", "ddq")}
        frames = " ".join(f"-f {shlex.quote(name)}" for name in shown["frames"])
        for command in (f"rfk {frames}", "rdyn --friction --gravity 1,2,-9"):
            self.near(self.one(f"{command} {copy}", [state]), self.one(f"{command} {options}", [state]))
        return ElementTree.parse(self.folder / "out.urdf"), warnings

    def test_a_dh_table_with_a_payload(self):
        for convention in ("standard", "modified"):
            self.write("m.json", {**SEVEN, "convention": convention, "damping": 0.3,
                                  "payload": {"mass": 2, "com": [0.1, 0.2, 0.3], "inertia": [0.1, 0.2, 0.2]}})
            self.assertEqual(self.same_robot("-m m.json")[1], "")

    def test_a_floating_base(self):
        self.write("m.urdf", SOUND.replace(link("base", 0), link("base")).replace('"base"', '"world"'))
        self.same_robot("-m m.urdf --floating")

    def test_locks_and_mimics(self):
        self.write("m.urdf", urdf(
            *map(link, "abcde"), joint("j", "a", "b", more=LIMIT), joint("k", "b", "c", "prismatic"),
            joint("l", "c", "d", more='<mimic joint="k" multiplier="2" offset="0.1"/>'),
            joint("m", "d", "e", axis="0 3 4", more='<mimic joint="l" multiplier="-3" offset="0.2"/>')))
        for options in ("", "--lock k=0.3", "--lock l=0.4", "--joints k", "--no-mimic"):
            self.same_robot(f"-m m.urdf {options}")
        self.assertIn("order of q", self.same_robot("-m m.urdf --joints k,j", "--joints k,j")[1])

    def test_sdf_with_frames_and_shapes(self):
        seed = (ROOT / "tests/fuzz/corpus/sdf/nested_hand.sdf").read_text()
        self.write("m.sdf", seed.replace("<parent>world", "<pose>0.1 0.2 0.3 0.4 0.5 0.6</pose><parent>world"))
        tree, warnings = self.same_robot("-m m.sdf")
        self.assertEqual(tree.find(".//capsule").attrib, {"radius": "0.05", "length": "0.3"})
        self.assertIn("gravity", warnings)

    def test_mjcf_with_several_joints_on_a_body(self):
        self.write("m.xml", """<mujoco model="m"><worldbody><body name="a" pos="0 0 1" euler="10 90 30">
            <joint name="j" pos="0.1 0.2 0" axis="1 1 0" ref="20"/><joint name="k" type="slide" ref="0.3"/>
            <joint name="l" pos="0 0.3 0" axis="1 0 0" range="-40 50" damping="2"/>
            <geom type="box" size="0.1 0.2 0.3" pos="0.1 0 0"/><site name="s" pos="0.3 0 0" euler="0 -90 5"/>
            </body></worldbody></mujoco>""")
        self.same_robot("-m m.xml --lock j=0.7")
        self.assertEqual(self.same_robot("-m m.xml")[0].find(".//box").get("size"), "0.2 0.4 0.6")

    def test_names_are_escaped(self):
        self.write("m.urdf", SOUND.replace('"fore"', '"a&amp;b &lt;&quot;é&gt;"'))
        self.assertIn('a&b <"é>', [node.get("name") for node in self.same_robot("-m m.urdf")[0].iter("link")])

    def test_a_tool_becomes_a_link(self):
        self.write("out.urdf", self.text("rmodel export -m planar:1,1 --tool 0.5,0,0"))
        self.near(self.one("rfk -m out.urdf -f tool0_tool --q 0,0")["pos"], [2.5, 0, 0])

    def test_what_is_left_out_is_named(self):
        self.write("m.json", {**SEVEN, "armature": 0.1, "kp": 10, "poses": {"home": [0] * 7}, "gravity": [0, 0, -1]})
        self.text("rmodel export -m m.json")
        self.assertIn("armature, gains, poses, gravity", self.stderr)
