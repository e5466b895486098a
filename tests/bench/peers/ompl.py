"""OMPL's RRT-Connect and simplifier with FCL, as Debian builds them, on a robot's own meshes."""

import functools
import json
import struct
from pathlib import Path
from xml.etree import ElementTree

from harness import output, scratch
from peers import environment
from robots import Robot


@functools.cache
def _program() -> Path:
    return environment.program(Path(__file__).with_suffix(".cpp"), [
        "-isystem/usr/include/eigen3", "-isystem/usr/include/ompl-1.5", "-lompl", "-lfcl", "-lccd", "-loctomap",
        "-loctomath"])


def _counted(items: list[str]) -> str:
    return "\n".join([str(len(items)), *items])


def _words(*values) -> str:
    return " ".join(map(str, values))


def _attribute(element, tag: str, name: str, default: str) -> str:
    return default if element.find(tag) is None else element.find(tag).get(name, default)


def _origin(element) -> str:
    return _words(_attribute(element, "origin", "xyz", "0 0 0"), _attribute(element, "origin", "rpy", "0 0 0"))


def _shape(geometry) -> str:
    """A box, or the triangles of a binary STL."""
    if geometry.tag == "box":
        return f"box {geometry.get('size')}"
    data = (environment.prefix() / "share" / geometry.get("filename").removeprefix("package://")).read_bytes()
    return "mesh " + _counted([_words(*row[3:12]) for row in struct.iter_unpack("<12fH", data[84:])])


def _robot(robot: Robot, options: list, joints: list[str]) -> str:
    """Its links, parents first; their shapes; and the pairs of those that rkit checks. Other joints stay at 0."""
    urdf = ElementTree.parse(robot.urdf)
    children = {joint.find("child").get("link") for joint in urdf.findall("joint")}
    names = [link.get("name") for link in urdf.findall("link") if link.get("name") not in children]
    links, moves = ["-1 -1 0 0 0 0 0 0 0 0 1"], [False]
    for parent, name in enumerate(names):  # It grows on the way.
        for joint in urdf.findall(f"joint/parent[@link='{name}']/.."):
            index = joints.index(joint.get("name")) if joint.get("name") in joints else -1
            names.append(joint.find("child").get("link"))
            moves.append(moves[parent] or index >= 0)
            links.append(_words(parent, index, _origin(joint), _attribute(joint, "axis", "xyz", "1 0 0")))
    owned = [(k, shape) for k, name in enumerate(names) for shape in urdf.findall(f"link[@name='{name}']/collision")]
    shapes = [_words(k, int(moves[k]), _origin(shape), _shape(shape.find("geometry")[0])) for k, shape in owned]
    checked = {frozenset((pair["a"], pair["b"]))
               for pair in map(json.loads, output(["rcollide", "pairs", *options]).splitlines()) if pair["checked"]}
    pairs = [_words(i, j) for i, (a, _) in enumerate(owned) for j, (b, _) in enumerate(owned[:i])
             if frozenset((names[a], names[b])) in checked]
    return "\n".join(map(_counted, (links, shapes, pairs)))


def _problem(problem: dict) -> str:
    obstacles = [_words(*each["pos"], 0, 0, each["yaw"], kind, *each[kind])
                 for each in problem["obstacles"] for kind in ("box", "cylinder") if kind in each]
    return _words(*problem["q0"], *problem["q"], _counted(obstacles))


def plan(robot: Robot, options: list, about: dict, problems: list[dict]) -> list[tuple[float, float | None]]:
    """For each problem, the seconds that it took, and the length of its path if it found one."""
    limits = [_words(*pair) for pair in zip(about["lower"], about["upper"])]
    path = scratch() / "ompl-problems"
    path.write_text("\n".join([_robot(robot, options, about["joints"]), _counted(limits),
                               _counted(list(map(_problem, problems))), ""]))
    rows = [map(float, line.split()) for line in output([_program(), path]).splitlines()]
    return [(time, length if length >= 0 else None) for time, length in rows]
