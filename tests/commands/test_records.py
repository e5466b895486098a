"""What a record may look like, and what is passed on."""

import json
import math

from shell import Case, jsonl

FK = "rfk -m planar:1,1"
ARM = "-m ur5e --joints shoulder_lift_joint,elbow_joint"
CLEAN = [{"q": [0.5, 0.25], "note": "café 😀 {["}, {"q": [-1, 2], "more": {"a": [{"b": 1}]}}]


def tip(a, b):
    return [math.cos(a) + math.cos(a + b), math.sin(a) + math.sin(a + b), 0]


def turn_about_z(angle):
    c, s = math.cos(angle), math.sin(angle)
    half = [math.sin(angle / 2), math.cos(angle / 2)]
    return {"quat": [0, 0, *half], "quat_wxyz": [half[1], 0, 0, half[0]], "rpy": [0, 0, angle], "yaw": angle,
            "rotvec": [0, 0, angle], "rot": [[c, -s, 0], [s, c, 0], [0, 0, 1]],
            "T": [[c, -s, 0, 0], [s, c, 0, 0], [0, 0, 1, 0], [0, 0, 0, 1]]}


class PassingOn(Case):
    def test_other_fields_keep_their_text(self):
        kept = r'"stamp":1712345678901234567,"x":1.50,"big":1e999,"s":"\u00e9 \/ é","o":{"pos":[-0.0,null]},"q":[0,0.0]'
        self.assertEqual(self.text(FK, f"{{{kept}}}\n"), f'{{{kept},"pos":[2,0,0],"quat":[0,0,0,1]}}\n')

    def test_no_key_appears_twice(self):
        record = self.one(FK, r'{"q":[9,9],"p\u006fs":"old","a":1,"q":[0,0],"a":2}')
        self.assertEqual(record, {"q": [0, 0], "a": 2, "pos": [2, 0, 0], "quat": [0, 0, 0, 1]})

    def test_a_new_q_drops_its_old_derivatives(self):
        record = self.one("rik -m planar:1,1", [{"pos": [1, 1], "q": [0, 0], "dq": [1, 1], "ddq": [1, 1], "id": 4}])
        self.assertEqual(set(record), {"pos", "q", "ik", "id"})
        self.near(tip(*record["q"]), [1, 1, 0])

    def test_records_made_from_one_inherit_its_fields(self):
        self.assertEqual([r["id"] for r in self.records("rik all -m planar:1,1", [{"pos": [1, 1], "id": 4}])], [4, 4])


class Rotations(Case):
    def test_writing_a_spelling_removes_the_others(self):
        expected = turn_about_z(0.75)
        expected["T"][0][3], expected["T"][1][3], _ = tip(0.5, 0.25)
        for name, value in expected.items():
            with self.subTest(name):
                record = self.one(f"{FK} --rotation {name}", [{"q": [0.5, 0.25], **turn_about_z(2)}])
                self.assertEqual(set(record), {"q", "pos", name})
                self.near(record[name], value)

    def test_every_spelling_turns_the_base(self):
        for name, value in turn_about_z(0.75).items():
            with self.subTest(name):
                self.near(self.one(FK, [{"q": [0, 1], f"base_{name}": value}])["pos"], tip(0.75, 1))

    def test_every_spelling_of_a_pose_leads_back_to_its_joints(self):
        q = [0.3, -1.2, 1.4, -1, -1.1, 0.5]
        for name in ("quat", "quat_wxyz", "rpy", "rotvec", "rot", "T"):
            with self.subTest(name):
                command = f"rfk -m ur5e --rotation {name} | rik -m ur5e"
                self.near(self.one(command, [{"q": q, "q_seed": [x + 0.1 for x in q]}])["q"], q)

    def test_w_is_not_negative(self):
        self.near(self.one(f"{FK} --q 2,2")["quat"], [0, 0, -math.sin(2), -math.cos(2)])

    def test_only_a_rotation_is_taken(self):
        bases = [{"base_quat": [0, 0, 0, 1.009]}, {"base_quat": [0, 0, 0, 1.02]}, {"base_quat": [0, 0, 0, 0]},
                 {"base_yaw": 0, "base_rpy": [0, 0, 0]}, {"base_rot": [[1, 0, 0], [0, 1, 0], [0, 0, -1]]}]
        self.assertEqual(self.codes(FK, [{"q": [0, 0], **base} for base in bases]), [None] + ["bad_value"] * 4)


class Joints(Case):
    def test_by_name(self):
        self.near(self.one(FK, [{"q": {"joint2": 2, "joint1": 1}}])["pos"], tip(1, 2))
        self.assertEqual(self.codes(FK, [{"q": {"joint1": 1}}, {"q": {"joint1": 1, "joint2": 1, "jiont3": 0}}]),
                         ["bad_value"] * 2)
        self.assertIn("lacks the joint joint2", self.stderr)

    def test_pose_name(self):
        home = self.one("rmodel -m ur5e")["poses"]["home"]
        named, listed = self.records("rfk -m ur5e --only pos", [{"q": "home"}, {"q": home}])
        self.assertEqual(named, listed)
        self.assertEqual(self.codes("rfk -m ur5e", [{"q": "hoem"}]), ["bad_value"])

    def test_joint_state(self):
        state = {"name": ["elbow_joint", "finger", "shoulder_lift_joint"], "position": [2, 9, 1],
                 "velocity": [4, 9, 3], "effort": [6, 9, 5]}
        given = [state, {"q": [1, 2], "dq": [3, 4], "tau": [5, 6]}, {**state, "velocity": [], "effort": []},
                 {"q": [1, 2]}]
        a, b, c, d = self.records(f"rdyn forward {ARM} --only ddq", given)
        self.assertEqual((a, c), (b, d))
        self.assertNotEqual(a, c)


class AlsoRead(Case):
    def test_saved_forms_give_the_clean_result(self):
        lines = [json.dumps(record, ensure_ascii=False) for record in CLEAN]
        text = "\n".join(lines) + "\n"
        forms = {
            "mark": "\ufeff" + text,
            "joined files with marks": "".join(f"\ufeff{line}\n" for line in lines),
            "CRLF": text.replace("\n", "\r\n"),
            "blank lines and comments": "\n# a {note\n" + text.replace("\n", "\n \n  # \"x\n"),
            "no final newline": text[:-1],
            "several lines": "\n".join(json.dumps(record, indent=2, ensure_ascii=False) for record in CLEAN),
            "array": json.dumps(CLEAN, ensure_ascii=False),
            "indented array": json.dumps(CLEAN, indent=1, ensure_ascii=False),
        }
        for encoding in ("utf-16-le", "utf-16-be"):
            forms[f"marked {encoding}"] = ("\ufeff" + text).encode(encoding)
        clean = self.text(FK, text)
        for name, form in forms.items():
            with self.subTest(name):
                self.assertEqual(self.text(FK, form), clean)

    def test_bare_lists_are_the_main_field(self):
        given = "[0.1,0.2]\n0.1 0.2\n0.1,0.2\n 0.1, 0.2\r\n+.1\t2e-1\n[0.1 0.2]\n0.1 0.2  # a note\n"
        self.near(self.records(FK, given), [{"q": [0.1, 0.2], "pos": tip(0.1, 0.2)}] * 7)
        self.near(tip(*self.one("rik -m planar:1,1", "1 1")["q"]), [1, 1, 0])

    def test_decimal_commas_are_not_guessed_at(self):
        self.assertEqual(self.codes("rfk -m planar:1,1,1", "0,1 0,2\n"), ["parse"])

    def test_numbers_in_quotes(self):
        self.near(self.one(FK, [{"q": ["1", "2e0"], "base_yaw": "0.5"}])["pos"], tip(1.5, 2))

    def test_nan_is_passed_on_as_null(self):
        record = self.one(FK, '{"q":[0,0],"x":[NaN,-Infinity,Infinity],"s":"NaN","base_pos":null}')
        self.assertEqual((record["x"], record["s"], record["pos"]), ([None] * 3, "NaN", [2, 0, 0]))

    def test_nan_is_not_computed_with(self):
        self.assertEqual(self.codes(FK, '{"q":[NaN,0]}\n{"q":[0,0],"base_yaw":NaN}\n'), ["bad_value"] * 2)

    def test_a_cut_line_costs_only_itself(self):
        line = jsonl(CLEAN[:1])
        cuts = [line[:size] + "\n" + line for size in range(1, len(line) - 1)]
        self.assertEqual(self.codes(FK, "".join(cuts)), ["parse", None] * len(cuts))

    def test_csv_with_a_header_is_refused(self):
        for text in ("t,q_0,q_1\n0,1,2\n", "# log\r\na;b\r\n1;2\r\n", '"a"\t"b"\n1\t2\n'.encode("utf-16")):
            self.refused(FK, "rconv", given=text)
