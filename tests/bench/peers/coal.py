"""Pinocchio's collision check and distance, with coal, as conda-forge builds them."""

import functools
from pathlib import Path

from harness import output, scratch
from peers import environment, pinocchio
from robots import Robot


@functools.cache
def _program() -> Path:
    prefix = environment.prefix()
    # Not for this processor: coal's library, which does the work, shares Eigen's memory with this program.
    return environment.program(Path(__file__).with_suffix(".cpp"), [
        "-fvisibility=hidden", "-DPINOCCHIO_WITH_URDFDOM",
        "-DPINOCCHIO_WITH_HPP_FCL", "-DCOAL_DISABLE_HPP_FCL_WARNINGS", "-DCOAL_HAS_OCTOMAP", "-DCOAL_HAVE_OCTOMAP",
        f"-isystem{prefix}/include", f"-isystem{prefix}/include/eigen3",
        f"-L{prefix}/lib", f"-Wl,-rpath,{prefix}/lib", "-lpinocchio_parsers", "-lcoal",
    ])


def name() -> str:
    return f"{pinocchio.name()}, coal {environment.installed('coal').split('-')[0]}"


def ask(question: str, robot: Robot, postures: list[list[float]]) -> tuple[float, list[float]]:
    """The seconds for one check or distance, and the answers. To Pinocchio, a mimic joint is one more joint."""
    path = scratch() / "coal-postures"
    path.write_text("".join(" ".join(map(str, q + q[-1:] * robot.mimics)) + "\n" for q in postures))
    packages = environment.prefix() / "share"
    time, *answers = map(float, output([_program(), question, robot.urdf, robot.srdf, packages, path]).split())
    return time, answers
