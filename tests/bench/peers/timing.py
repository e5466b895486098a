"""The fastest timing of each path as a linear program, with SciPy and Pinocchio. Runs in the peers' own Python.

    timing.py URDF MAX_ACC FILE

The path is a cubic spline on 1,000 equal cells. The unknowns are the squared speeds at their ends, whose sum HiGHS
maximises under the limits on speed, acceleration and torque at both ends of each cell. It writes each episode's
duration and the seconds that it took, which leave out starting Python and reading the files.
"""

import itertools
import json
import sys
import time

import numpy as np
import pinocchio
import scipy.interpolate
import scipy.optimize
import scipy.sparse

CELLS = 1000


def torque_terms(model, q, first, second):
    """tau = a·s̈ + b·ṡ² + c, with a row for each point."""
    data, still = model.createData(), np.zeros(model.nv)

    def rnea(speeds, accelerations):
        return np.array([pinocchio.rnea(model, data, *state).copy() for state in zip(q, speeds, accelerations)])

    c = rnea(itertools.repeat(still), itertools.repeat(still))
    return rnea(itertools.repeat(still), first) - c, rnea(first, second) - c, c


def duration(model, points, max_acc):
    knots = np.concatenate([[0], np.cumsum(np.linalg.norm(np.diff(points, axis=0), axis=1))])
    s, step = np.linspace(0, knots[-1], CELLS + 1, retstep=True)
    spline = scipy.interpolate.CubicSpline(knots, points)
    q, first, second = (spline(s, order) for order in range(3))
    starts, ends = (scipy.sparse.eye(CELLS, CELLS + 1, k) for k in (0, 1))
    acceleration = (ends - starts) / (2 * step)
    rows, rooms = [], []
    for (a, b, c), limits in (((first, second, 0 * q), [max_acc] * model.nv),
                              (torque_terms(model, q, first, second), model.effortLimit)):
        for j, at in itertools.product(range(model.nv), (starts, ends)):
            row = scipy.sparse.diags(at @ a[:, j]) @ acceleration + scipy.sparse.diags(at @ b[:, j]) @ at
            rows += [row, -row]
            rooms += [limits[j] - at @ c[:, j], limits[j] + at @ c[:, j]]
    caps = 1 / np.max((first / model.velocityLimit) ** 2, axis=1)
    caps[[0, -1]] = 0
    answer = scipy.optimize.linprog(-np.ones(CELLS + 1), scipy.sparse.vstack(rows), np.concatenate(rooms),
                                    bounds=np.column_stack([0 * caps, caps]))
    speeds = np.sqrt(np.maximum(answer.x, 0))
    return float(np.sum(2 * step / (speeds[:-1] + speeds[1:])))


def main(urdf, max_acc, path):
    model = pinocchio.buildModelFromUrdf(urdf)
    with open(path) as file:
        records = [json.loads(line) for line in file]
    for _, episode in itertools.groupby(records, lambda record: record["episode"]):
        points, start = np.array([record["q"] for record in episode]), time.perf_counter()
        print(json.dumps({"duration": duration(model, points, float(max_acc)), "seconds": time.perf_counter() - start}))


if __name__ == "__main__":
    main(*sys.argv[1:])
