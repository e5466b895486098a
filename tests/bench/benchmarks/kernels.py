"""The kernels alone, a record at a time for Pinocchio and four for rkit."""

from functools import partial

from bench import Peer, rate
from harness import note, output, own_program
from peers import pinocchio
from robots import TALOS, UR5

KERNELS = {"rnea": ("inverse dynamics", 6), "fk": ("FK", 3), "jacobian": ("Jacobian", 3), "crba": ("mass matrix", 3),
           "aba": ("forward dynamics", 3)}


def seconds(kernel, robot, tools):
    return float(output([own_program("bench_kernels", tools), kernel, robot.urdf, robot.base, robot.frame]))


def run(bench):
    if bench.other and not (program := own_program("bench_kernels", bench.other.tools)).exists():
        note(f"the kernels are left out, as there is no {program}")
        return
    for robot in (UR5, TALOS):
        for kernel, (what, goal) in KERNELS.items():
            peer = Peer(pinocchio.name(), partial(pinocchio.seconds, kernel, robot), goal)
            bench.measure(f"{what} kernel, {robot.name}", partial(seconds, kernel, robot), rate("records"), peer,
                          repeats=4)
