"""Runs a program and reports what it cost."""

import json
import os
import subprocess
import tempfile
import time
from dataclasses import dataclass
from pathlib import Path
from typing import Any

ROOT = Path(__file__).resolve().parent.parent
REWRITE = str(ROOT / "target" / "release" / "rewrite")
REPEATS = 3


@dataclass(frozen=True)
class Cost:
    cpu: float
    wall: float
    mebibytes: float
    output: str

    def json(self) -> dict[str, Any]:
        result: dict[str, Any] = json.loads(self.output)
        return result


def once(*command: object) -> Cost:
    """Exit codes 1 and 3 still carry a result: a failed property, or a step limit that was asked for."""
    words = [str(word) for word in command]
    with tempfile.TemporaryFile("w+") as output, tempfile.TemporaryFile("w+") as errors:
        began = time.perf_counter()
        process = subprocess.Popen(words, stdout=output, stderr=errors, cwd=ROOT)
        _, status, usage = os.wait4(process.pid, 0)
        wall = time.perf_counter() - began
        process.returncode = os.waitstatus_to_exitcode(status)
        output.seek(0)
        errors.seek(0)
        if process.returncode not in ((0, 1, 3) if words[0] == REWRITE else (0,)):
            raise SystemExit(f"{' '.join(words)} failed:\n{errors.read()}")
        return Cost(usage.ru_utime + usage.ru_stime, wall, usage.ru_maxrss / 1024, output.read())


def best(*command: object) -> Cost:
    """The quickest of a few runs, since other work on the machine only ever adds time."""
    return min((once(*command) for _ in range(REPEATS)), key=lambda cost: cost.wall)


def heading(title: str, *columns: str) -> None:
    print(f"\n### {title}\n")
    row(*columns)
    row(*("---" for _ in columns))


def row(*cells: str) -> None:
    print("| " + " | ".join(cells) + " |", flush=True)
