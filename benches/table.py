"""Rebuilds the tables of docs/performance.md: `python3 benches/table.py [SECTION…]`.

Peers written in Python are used if this interpreter can import them.
"""

import importlib.util
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

from level import level
from measure import REPEATS, REWRITE, ROOT, best, heading, once, row

PEERS = ROOT / "benches" / "peers"
ELECTION_STEPS = 20_000_000
EPIDEMIC_STEPS = 5_000_000


def saved(folder: Path, generator: str, extension: str = "edges") -> Path:
    path = folder / f"{generator.replace(':', '-')}.{extension}"
    if not path.exists():
        lines = once(REWRITE, "graph", generator, "--to", extension).output.splitlines(keepends=True)
        # The peers read bare edge lists.
        path.write_text("".join(line for line in lines if not line.startswith("#")))
    return path


def is_installed(module: str) -> bool:
    return importlib.util.find_spec(module) is not None


def election_step(rules: str, policy: str, graph: Path, order: int) -> float:
    """Nanoseconds. A run of two trials is taken off, which leaves out loading and printing."""
    trials = ELECTION_STEPS // order
    command = (REWRITE, "estimate", rules, graph, "--policy", policy, "--seed", 1, "--threads", 1, "--trials")
    return 1e9 * (best(*command, trials + 2).cpu - best(*command, 2).cpu) / (trials * order)


def epidemic_step(rules: str, graph: Path) -> float:
    command = (REWRITE, "run", rules, graph, "--seed", 1, "--max-steps")
    return 1e9 * (best(*command, EPIDEMIC_STEPS + 1).cpu - best(*command, 1).cpu) / EPIDEMIC_STEPS


def peer_step(*command: object, repeats: int = REPEATS) -> float:
    """Each peer times its own loop."""
    return min(float(once(*command).json()["ns_per_step"]) for _ in range(repeats))


def steps(folder: Path) -> None:
    heading("One step", "Work", "Program", "ns", "Times `baseline.c`", "Target")
    baseline = folder / "baseline"
    has_compiler = shutil.which("cc") is not None
    if has_compiler:
        once("cc", "-O2", "-o", baseline, ROOT / "benches" / "baseline.c", "-lm")

    def compare(work: str, arguments: tuple[object, ...], target: float, ours: dict[str, float]) -> float | None:
        floor = peer_step(baseline, *arguments) if has_compiler else None
        row(work, "`baseline.c`", f"{floor:.1f}" if floor else "`cc` is not installed", "", "")
        for name, cost in ours.items():
            row("", name, f"{cost:.1f}", f"{cost / floor:.1f}" if floor else "", f"{target:g}")
        return floor

    def peer(name: str, module: str, script: str, graph: Path, floor: float | None) -> None:
        cost = peer_step(sys.executable, PEERS / script, graph, repeats=1) if is_installed(module) else None
        row("", name, f"{cost:.0f}" if cost else "not installed", f"{cost / floor:.0f}" if cost and floor else "", "")

    elections = {"`rewrite`": "tree_election", "`rewrite`, reworded": "benches/rules/tree_election_reworded.rules"}
    for policy, target in (("clocks", 4), ("uniform", 10)):
        for order in (1000, 100_000):
            tree = saved(folder, f"tree:{order}")
            ours = {name: election_step(rules, policy, tree, order) for name, rules in elections.items()}
            floor = compare(
                f"Election, `{policy}`, `tree:{order}`", (policy, tree, ELECTION_STEPS // order), target, ours
            )
            if policy == "clocks":
                peer("networkx script", "networkx", "networkx_election.py", tree, floor)

    epidemics = {"`rewrite`": "benches/rules/sis.rules", "`rewrite`, reworded": "benches/rules/sis_reworded.rules"}
    regular = saved(folder, "regular:100000,8")
    ours = {name: epidemic_step(rules, regular) for name, rules in epidemics.items()}
    floor = compare("SIS, `regular:100000,8`", ("sis", regular, 1, EPIDEMIC_STEPS), 2.5, ours)
    peer("EoN `fast_SIS`", "EoN", "eon_sis.py", regular, floor)


def threads(_: Path) -> None:
    heading("Threads", "Work", "One thread", "Two threads", "Speed-up", "Target")
    for graph, trials in (("path:5", 5_000_000), ("tree:1000", 50_000), ("tree:100000", 400)):
        command = (REWRITE, "estimate", "tree_election", graph, "--seed", 1, "--trials", trials, "--threads")
        one, two = best(*command, 1).wall, best(*command, 2).wall
        row(f"{trials} elections on `{graph}`", f"{one:.2f} s", f"{two:.2f} s", f"{one / two:.2f}", "1.8")


def reading(folder: Path) -> None:
    heading("Reading a graph", "Format", "Program", "10⁵ edges", "10⁶ edges")
    sizes = ("regular:25000,8", "regular:250000,8")

    def measure(extension: str, name: str, *command: str) -> None:
        costs = [best(*command, saved(folder, size, extension)) for size in sizes]
        row(f"`{extension}`", name, *(f"{cost.cpu:.3f} s, {cost.mebibytes:.0f} MiB" for cost in costs))

    if shutil.which("gc"):
        measure("dot", "Graphviz `gc`", "gc")
    else:
        row("`dot`", "Graphviz `gc`", "not installed", "")
    for extension in ("dot", "edges", "gml", "graphml"):
        measure(extension, "`rewrite graph`", REWRITE, "graph")


def large(_: Path) -> None:
    heading("One election on a large graph", "Graph", "Time", "Memory")
    for graph in ("star:1000000", "path:1000000", "tree:1000000", "tree:10000000"):
        cost = once(REWRITE, "run", "tree_election", graph, "--seed", 1)
        row(f"`{graph}`", f"{cost.cpu:.2f} s", f"{cost.mebibytes:.0f} MiB")


def exact(folder: Path) -> None:
    heading("Exact answers", "Question", "Program", "States", "Time", "Memory")

    def measure(question: str, name: str, *command: object) -> None:
        cost = once(*command)
        row(question, name, str(cost.json()["states"]), f"{cost.cpu:.2f} s", f"{cost.mebibytes:.0f} MiB")

    for graph in ("star:18", "tree:30"):
        measure(f"`exact tree_election {graph}`", "`rewrite`", REWRITE, "exact", "tree_election", graph, "--json")
        if is_installed("stormpy"):
            measure("", "Storm", sys.executable, PEERS / "storm_election.py", saved(folder, graph))
        else:
            row("", "Storm", "not installed", "", "")
    for question in ("exact herman ring:11 --worst-start", "check tree_election trees:1..11 --fair"):
        measure(f"`{question}`", "`rewrite`", REWRITE, *question.split(), "--json")


SECTIONS: list[Callable[[Path], None]] = [steps, threads, reading, large, exact, level]


def main() -> None:
    by_name = {section.__name__: section for section in SECTIONS}
    if unknown := set(sys.argv[1:]) - set(by_name):
        raise SystemExit(f"no section {', '.join(unknown)}; choose among {', '.join(by_name)}")
    if not shutil.which("time"):
        raise SystemExit("the benchmarks need GNU time")
    subprocess.run(["cargo", "build", "--release", "--quiet"], cwd=ROOT, check=True)
    with tempfile.TemporaryDirectory() as folder:
        for name in sys.argv[1:] or by_name:
            by_name[name](Path(folder))


if __name__ == "__main__":
    main()
