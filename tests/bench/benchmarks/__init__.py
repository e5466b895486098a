"""A module a benchmark, found by its name: a one-line docstring, and a `run(bench)` that measures with a Bench."""
