"""SciPy's gains for plants with unit weights, and a judge of any gain. Runs in the peers' own Python.

    riccati.py solve|judge FILE

`solve` writes each record with SciPy's K, if it finds one. `judge` writes for each record true if its K stabilises it,
false if not, and null if it has none.
"""

import json
import sys

import numpy as np
import scipy.linalg

BITS = 320  # After the point. The powers of these loops swell by up to 2^60 before they decay.
MOST_SQUARINGS = 40


def solved(record: dict) -> dict:
    A, B = np.array(record["A"]), np.array(record["B"])
    Q, R = np.eye(B.shape[0]), np.eye(B.shape[1])
    try:
        P = scipy.linalg.solve_discrete_are(A, B, Q, R)
        return record | {"K": np.linalg.solve(R + B.T @ P @ B, B.T @ P @ A).tolist()}
    except (np.linalg.LinAlgError, ValueError):
        return record


def fixed_point(rows: list[list[float]]) -> np.ndarray:
    return np.array([[int(x * 2.0 ** BITS) for x in row] for row in rows], dtype=object)


def stabilises(record: dict) -> bool | None:
    """A loop is stable if some power of it has a norm below one. Eigenvalues in doubles are too rough to tell."""
    if "K" not in record:
        return None
    A, B, K = (fixed_point(record[name]) for name in "ABK")
    power = A - (B @ K >> BITS)
    for _ in range(MOST_SQUARINGS):
        if abs(power).sum(axis=1).max() < 1 << BITS:
            return True
        if abs(power.trace()) > len(A) << BITS:  # Then some eigenvalue is outside the unit circle.
            return False
        power = power @ power >> BITS
    return False


if __name__ == "__main__":
    job = {"solve": solved, "judge": stabilises}[sys.argv[1]]
    with open(sys.argv[2]) as file:
        for line in file:
            print(json.dumps(job(json.loads(line))))
