"""Another revision's tools, to measure these against."""

import sys
from pathlib import Path
from typing import NamedTuple

from harness import CACHE, ROOT, Failure, note, output, scratch


class Revision(NamedTuple):
    name: str
    tools: Path


def find(name: str) -> Revision:
    """A folder of ready tools, or else a git revision."""
    if not Path(name).is_dir():
        return Revision(name, _build(name))
    if not (Path(name) / "rdyn").exists():
        raise Failure(f"{name} is not a folder of rkit's tools, such as build/bin")
    return Revision(name, Path(name).resolve())


def _build(name: str) -> Path:
    """Builds the revision by its own rules, in the user's cache, where it stays for the next run."""
    commit = output(["git", "-C", ROOT, "rev-parse", "--verify", f"{name}^{{commit}}"]).strip()
    source = CACHE / "revisions" / commit
    if not (source / "share/build.sh").exists():
        source.mkdir(parents=True, exist_ok=True)
        output(["git", "-C", ROOT, "archive", "--output", scratch() / "revision.tar", commit])
        output(["tar", "-xf", scratch() / "revision.tar", "-C", source])
    note(f"building {name} in {source}")
    output([source / "share/build.sh"], stdout=sys.stderr)
    output(["cmake", "--build", source / "build", "--target", "bench_kernels"], stdout=sys.stderr)
    return source / "build/bin"
