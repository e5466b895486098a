"""rconv from-array gives each value of an npy, npz or HDF5 file exactly, or says why not."""

import math
import random
import struct
import zipfile

from arrays import CODES, Dataset, bare_npy, hdf5, npy, npy_header, npz, wave
from measures import column
from shell import Case

Q = wave(5, 3)


def random_values(rng, shape, descr):
    """Values of any bits, as Python reads them."""
    if shape:
        return [random_values(rng, shape[1:], descr) for _ in range(shape[0])]
    (value,) = struct.unpack("<" + CODES[descr[1:]], rng.randbytes(int(descr[2])))
    return value


def as_json(values):
    if isinstance(values, list):
        return list(map(as_json, values))
    return values if math.isfinite(values) else None


class ArrayCase(Case):
    def hdf5(self, name, entries):
        return hdf5(self.folder / name, entries)

    def read(self, options, status=0):
        return self.records(f"rconv from-array {options}", status=status)


class Values(ArrayCase):
    def test_every_type_order_and_shape_comes_back_exactly(self):
        rng = random.Random(1)
        for shape in ((7,), (4, 3), (3, 2, 4), (2, 3, 1, 2)):
            values = {order + kind: random_values(rng, shape, order + kind) for kind in CODES for order in "<>"}
            for fortran, method in ((False, zipfile.ZIP_DEFLATED), (True, zipfile.ZIP_STORED)):
                self.write("a", npz({descr: npy(array, descr, fortran, rng.randint(1, 3))
                                     for descr, array in values.items()}, method))
                self.check(self.read(" ".join(f"--field '{descr}={descr}'" for descr in values) + " a"), values)
            values = {descr: array for descr, array in values.items() if descr[1:] not in ("f2", "b1")}
            self.hdf5("a", {descr: Dataset(array, descr, rng.choice([(), (2, *(1 for _ in shape[1:]))]))
                            for descr, array in values.items()})
            self.check(self.read(" ".join(f"--field '{descr}={descr}'" for descr in values) + " a"), values)

    def check(self, records, values):
        for descr, array in values.items():
            found = column(records, descr)
            # A large double may be written without a point, and Python then reads a whole number.
            self.assertEqual(self.floats(found) if descr[1] == "f" else found, as_json(array), descr)

    def floats(self, values):
        return list(map(self.floats, values)) if isinstance(values, list) else values and float(values)

    def test_rows_run_on_over_many_blocks(self):
        rows = [[k, -k] for k in range(70_000)]
        self.write("c", npy(rows, "<i4"))
        self.write("f", npz({"q": npy(rows, "<i4", fortran=True)}))
        self.hdf5("h", {"q": Dataset(rows, "<i4", (999, 1), gzip=True)})
        for name in "cfh":
            self.assertTrue(column(self.read(name), "q") == rows, name)

    def test_headers_as_other_writers_spell_them(self):
        for header in ("{'shape': (1L, 2L), 'fortran_order': False, 'descr': '<i2'}",
                       '{"descr":"=i2","fortran_order":True,"shape":(1,2,),}'):
            self.write("a", npy_header(header) + b"\1\0\2\0")
            self.assertEqual(self.read("a"), [{"q": [1, 2]}])

    def test_each_format_is_read_from_a_pipe_and_from_standard_input(self):
        for data in (npy(Q), npz({"q": Q}), self.hdf5("a", {"q": Q})):
            self.write("a", data)
            for command in ("cat a | rconv from-array", "rconv from-array <a", "rconv from-array <(cat a)"):
                self.assertEqual(column(self.records(command), "q"), Q)

    def test_the_common_options_work(self):
        self.write("a", npz({"angles": Q, "other": Q}))
        self.text("rconv from-array --rate 4 --rename angles=q --only t,q -o out a")
        self.assertEqual(self.records("cat out"), [{"t": k / 4, "q": q} for k, q in enumerate(Q)])
        self.write("a", npz({"t": [[0.123456]], "x": [0.123456]}))
        self.assertEqual(self.read("--precision 2 a"), [{"t": 0.123456, "x": 0.12}])


class Choice(ArrayCase):
    def test_a_much_longer_array_is_not_left_out_in_silence(self):
        self.write("a", npz({"q": Q, "low": [0, 1], "high": [2, 3]}))
        self.assertEqual(len(self.read("a")), 2)
        self.assertIn("q has 5 rows, not 2", self.stderr)

    def test_the_default_is_the_commonest_length_less_images_and_text(self):
        self.write("a", npz({"q": Q, "r": [0, 1, 2, 3, 4], "home": [1, 2, 3], "dt": 0.1,
                             "camera": npy([[[[0] * 3] * 2] * 2] * 5, "|u1"),
                             "words": bare_npy((5,), "<U1") + bytes(20)}))
        self.assertEqual(self.read("a"), [{"q": q, "r": k} for k, q in enumerate(Q)])
        self.assertEqual([list(record.values()) for record in self.read("--list a")],
                         [["q", [5, 3], "float64"], ["r", [5], "float64"], ["home", [3], "float64"],
                          ["dt", [], "float64"], ["camera", [5, 2, 2, 3], "uint8"], ["words", [5], "text"]])
        for options, words in (("--field x=words", "holds text"), ("--field x=dt", "no rows"),
                               ("--field x=hom", "home"), ("--field q --field home", "different lengths"),
                               ("--episodes data", "no groups"),
                               ("--field t=r --rate 1", "have t already"), ("--field x=q --field x=r", "twice")):
            self.refused(f"rconv from-array {options} a", words)

    def test_groups_are_episodes_in_the_order_of_their_numbers(self):
        self.hdf5("a", {f"data/demo_{k}/obs/x": wave(2, 2, k) for k in (10, 2, 1)} | {"mask/train": [1]})
        self.assertEqual(self.read("--episodes data --field q=obs/x --rate 2 a"),
                         [{"episode": f"demo_{k}", "t": i / 2, "q": wave(2, 2, k)[i]}
                          for k in (1, 2, 10) for i in (0, 1)])
        self.read("a")
        self.assertIn("--episodes data", self.stderr)

    def test_files_are_an_episode_each(self):
        self.write("a", npy([1, 2]))
        self.hdf5("b", {"q": [3]})
        self.assertEqual([list(record.values()) for record in self.read("--rate 1 a b a")],
                         [["a", 0, 1], ["a", 1, 2], ["b", 0, 3], ["a (2)", 0, 1], ["a (2)", 1, 2]])

    def test_links_are_followed_but_not_in_a_circle(self):
        self.hdf5("a", {"g/x": [1], "g/up": "/g", "y": "/g/x", "lost": "/nowhere"})
        self.assertEqual(self.read("a"), [{"g/x": 1, "y": 1}])
        self.assertIn("lost is left out", self.stderr)

    def test_what_is_no_array_of_numbers_is_refused(self):
        for data, words in ((b"t,q\n1,2\n", "no npy, npz or HDF5"), (bare_npy((1,), "|O"), "pickled"),
                            (bare_npy((1,), [("a]", "<f8", (2,))]), "structures")):
            self.write("a", data)
            self.refused("rconv from-array a", "a: ", words)


class Damage(ArrayCase):
    def read_each(self, files):
        """What each file gives: its rows, and its error's message or None. One run reads all, as that is quick."""
        for k, data in enumerate(files):
            self.write(f"cut/{k}", data)
        self.write("end", npy([0]))
        results, rows, error = [], [], None
        for record in self.read("--field q " + " ".join(f"cut/{k} end" for k in range(len(files))), status=1):
            if record.get("episode", "").startswith("end"):
                results.append((rows, error))
                rows, error = [], None
                continue
            self.assertIsNone(error)
            if "error" in record:
                self.assertEqual(record["error"]["code"], "parse")
                error = record["error"]["message"]
            else:
                rows.append(record["q"])
        self.assertEqual(len(results), len(files))
        return results

    def test_an_npy_cut_at_every_byte_gives_its_whole_rows(self):
        values = random_values(random.Random(2), (5, 3), "<i4")
        for fortran in (False, True):
            data = npy(values, "<i4", fortran)
            for size, (rows, error) in enumerate(self.read_each([data[:size] for size in range(len(data))])):
                lost = math.ceil((len(data) - size) / (4 if fortran else 12))
                self.assertEqual(rows, values[:max(0, 5 - lost)], size)
                self.assertIn(f"at byte {size}" if size else "empty", error)

    def test_an_npz_or_hdf5_file_cut_at_every_byte_gives_nothing(self):
        values = random_values(random.Random(3), (5, 3), "<i4")
        for data in (npz({"q": values}), npz({"q": values}, zipfile.ZIP_DEFLATED), self.hdf5("a", {"q": values})):
            for size, (rows, error) in enumerate(self.read_each([data[:size] for size in range(len(data))])):
                self.assertEqual(rows, [], size)
                self.assertRegex(error, "cut short" if size else "empty")
            self.assertIn("cut/1:", self.stderr)

    def test_a_changed_number_in_an_npz_spoils_all_its_array(self):
        data = npz({"q": Q}).replace(struct.pack("<d", Q[4][2]), bytes(8))
        ((rows, error),) = self.read_each([data])
        self.assertEqual(rows, [])
        self.assertIn("q: the zip entry is damaged", error)

    def test_an_hdf5_array_gives_the_rows_before_a_bad_or_missing_chunk(self):
        changed = self.hdf5("a", {"q": Dataset(Q, chunk=(2, 3), checksum=True)})
        results = self.read_each([changed.replace(struct.pack("<d", Q[3][0]), bytes(8)),
                                  self.hdf5("a", {"q": Dataset(Q, chunk=(1, 3), shape=(9, 3))}),
                                  self.hdf5("a", {"q": Dataset([], shape=(9, 3))})])
        self.assertEqual([rows for rows, _ in results], [Q[:2], Q, []])
        for (_, error), words in zip(results, ("damaged after 2 of its 5", "after 5 of its 9", "after 0 of its 9")):
            self.assertIn(words, error)

    def test_a_changed_shape_of_chunks_gives_no_numbers(self):
        changed = []
        for filters in ({}, {"gzip": True}, {"checksum": True}, {"gzip": True, "checksum": True}):
            data = self.hdf5("a", {"q": Dataset(Q, chunk=(5, 3), **filters)})
            self.assertEqual(column(self.read("a"), "q"), Q)
            sides = struct.pack("<3I", 5, 3, 8)
            self.assertEqual(data.count(sides), 1)
            changed += [data.replace(sides, struct.pack("<3I", *other, 8)) for other in ((900, 3), (5, 4), (4, 3))]
        for rows, error in self.read_each(changed):
            self.assertEqual(rows, [])
            self.assertIn("a chunk has the wrong size", error)

    def test_a_changed_description_of_floats_gives_no_numbers(self):
        data, double = self.hdf5("a", {"q": Q}), bytes([52, 11, 0, 52]) + struct.pack("<I", 1023)
        changed = [data.replace(double, double[:k] + bytes([double[k] ^ 2]) + double[k + 1:]) for k in range(8)]
        self.assertEqual([rows for rows, _ in self.read_each(changed)], [[]] * 8)

    def test_more_arrays_after_the_first_are_not_lost_in_silence(self):
        self.write("a", npy(Q) * 2)
        self.assertEqual(column(self.read("a"), "q"), Q)
        self.assertIn("after the array are not read", self.stderr)

    def test_limits_are_refused_before_allocating(self):
        self.write("most", bare_npy((1, 2**20), "<i2") + bytes(2**21))
        self.assertEqual(len(self.read("most")[0]["q"]), 2**20)
        self.write("row", bare_npy((1, 2**40)))
        self.write("rank", bare_npy((1,) * 9) + bytes(8))
        self.write("header", b"\x93NUMPY\2\0\xff\xff\xff\xff")
        self.hdf5("wide", {"q": Dataset([], chunk=(1, 1024), shape=(1, 2**20 + 1))})
        self.hdf5("chunk", {"q": Dataset([], chunk=(2**26, 1), shape=(2**26, 1))})
        for name in ("row", "rank", "header", "wide", "chunk"):
            (record,) = self.read(name, status=1)
            self.assertEqual(record["error"]["code"], "too_large", name)
            self.assertIn("over the limit of", record["error"]["message"])
