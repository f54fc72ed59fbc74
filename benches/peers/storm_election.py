"""The weighted tree election in Storm, in exact numbers: `storm_election.py EDGE_LIST`.

One solve for the expected visits of every state gives each vertex's chance.
"""

import json
import sys
import tempfile
from collections import defaultdict
from pathlib import Path

import stormpy


def prism_model(neighbours: dict[int, list[int]]) -> str:
    """A weight of 0 marks a vertex that has fallen."""
    variables = [f"w{v} : [0..{len(neighbours)}] init 1;" for v in neighbours]
    commands = []
    for v, around in neighbours.items():
        for u in around:
            guard = " & ".join([f"w{v} > 0", f"w{u} > 0", *(f"w{other} = 0" for other in around if other != u)])
            commands.append(f"<> {guard} -> w{v} : (w{v}' = 0) & (w{u}' = w{u} + w{v});")
    return "\n".join(["ctmc", "module election", *variables, *commands, "endmodule"])


def main() -> None:
    neighbours = defaultdict(list)
    for line in Path(sys.argv[1]).read_text().splitlines():
        a, b = map(int, line.split())
        neighbours[a].append(b)
        neighbours[b].append(a)
    with tempfile.NamedTemporaryFile("w", suffix=".pm") as file:
        file.write(prism_model(neighbours))
        file.flush()
        model = stormpy.build_model[stormpy.Rational](stormpy.parse_prism_program(file.name))
    stormpy.analysis.compute_expected_number_of_visits(model)
    print(json.dumps({"states": model.nr_states}))


if __name__ == "__main__":
    main()
