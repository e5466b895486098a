"""Runs clang-tidy, on all cores, on each source of the build that is or includes one of the files named.

It takes the build's unity sources, so the headers that a folder's files share are parsed and checked once.
A clean result is remembered by the content of all that decides it, so any checkout can reuse it.
"""

import hashlib
import json
import os
import shlex
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parents[1]
BUILD = ROOT / "build"
CACHE = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "rkit" / "tidy"
TIDY = ["clang-tidy", "--quiet", "--extra-arg=-w"]


def capture(command: list[str], directory: Path = ROOT) -> str:
    return subprocess.run(command, cwd=directory, stdout=subprocess.PIPE, text=True, check=True).stdout


def parsing_flags(words: list[str]) -> list[str]:
    """The flags that decide what a source means. Warnings are the build's business, as is its precompiled header."""
    flags = []
    for word, following in zip(words, words[1:]):
        if word == "-isystem":
            flags += [word, following]
        elif word.startswith(("-D", "-I", "-O", "-std=")):
            flags.append(word)
    return flags


class Unit:
    """One entry of compile_commands.json."""

    def __init__(self, entry: dict[str, str]) -> None:
        self.source = Path(entry["file"]).resolve()
        compiler, *words = shlex.split(entry["command"])
        self.flags = parsing_flags(words)
        rule = capture([compiler, *self.flags, "-MM", "-w", str(self.source)]).replace("\\\n", " ")
        self.files = sorted({Path(name).resolve() for name in shlex.split(rule)[1:]})

    def key(self, version: str) -> str:
        """A digest of the checks, the flags, the source and the project headers that it includes."""
        checks = [folder / ".clang-tidy" for folder in self.source.parents if folder.is_relative_to(ROOT)]
        contents = [f"{file}\0{file.read_text(errors='replace')}" for file in checks + self.files if file.exists()]
        text = "\0".join([version, *TIDY, *self.flags, *contents]).replace(str(ROOT), "")
        return hashlib.sha256(text.encode()).hexdigest()


def check(unit: Unit, stamp: Path) -> bool:
    start = time.monotonic()
    result = subprocess.run([*TIDY, unit.source, "--", *unit.flags], capture_output=True, text=True)
    clean = result.returncode == 0
    findings = "" if clean else result.stdout + result.stderr
    print(f"{time.monotonic() - start:5.1f} s  {unit.source.relative_to(ROOT)}\n{findings}", end="", flush=True)
    if clean:
        stamp.touch()
    return clean


def main(names: list[str]) -> int:
    wanted = {Path(name).resolve() for name in names}
    entries = json.loads((BUILD / "compile_commands.json").read_text())
    version = capture([TIDY[0], "--version"]).partition("Host CPU")[0]
    CACHE.mkdir(parents=True, exist_ok=True)

    with ThreadPoolExecutor(len(os.sched_getaffinity(0))) as pool:
        units = [unit for unit in pool.map(Unit, entries) if wanted.intersection(unit.files)]
        stamps = {unit: CACHE / unit.key(version) for unit in units}
        stale = [unit for unit in units if not stamps[unit].exists()]
        failures = list(pool.map(lambda unit: check(unit, stamps[unit]), stale)).count(False)

    for file in sorted(wanted.difference(*(unit.files for unit in units))):
        print(f"not part of the build, so not checked: {os.path.relpath(file)}")
    print(f"clang-tidy: {len(stale)} checked, {len(units) - len(stale)} cached, {failures} failed")
    return 1 if failures else 0


if __name__ == "__main__":
    try:
        sys.exit(main(sys.argv[1:]))
    except subprocess.CalledProcessError as error:
        sys.exit(f"tidy: {error.cmd[0]} failed")
