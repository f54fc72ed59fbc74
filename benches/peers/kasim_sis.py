"""The epidemic of `baseline.c` in KaSim, with a site for each end of an edge: `kasim_sis.py EDGE_LIST`."""

import json
import random
import sys
import time
from collections import defaultdict
from itertools import product
from pathlib import Path

import kappy

EVENTS = 200_000


def model(edges: list[list[str]]) -> str:
    bonds = defaultdict(list)
    for bond, ends in enumerate(edges, 1):
        for vertex in ends:
            bonds[vertex].append(bond)
    sites = [f"p{site}" for site in range(max(map(len, bonds.values())))]

    def agent(own: list[int]) -> str:
        links = (f"{site}[{bond}]" for site, bond in zip(sites, own, strict=False))
        return f"V(s{{{random.choice('SI')}}}, {', '.join(links)})"

    lines = [f"%agent: V(s{{S I}}, {', '.join(sites)})", "V(s{I/S}) @ 1"]
    lines += [f"V(s{{S/I}}, {near}[1]), V(s{{I}}, {far}[1]) @ 0.5" for near, far in product(sites, sites)]
    return "\n".join([*lines, "%init: 1 " + ", ".join(map(agent, bonds.values())), ""])


def main() -> None:
    client = kappy.KappaStd()
    client.add_model_string(model([line.split() for line in Path(sys.argv[1]).read_text().splitlines()]))
    client.project_parse()

    def events_at_pause() -> int:
        while client.get_is_sim_running():
            time.sleep(0.05)
        return int(client.simulation_info()["simulation_info_progress"]["simulation_progress_event"])

    client.simulation_start(kappy.SimulationParameter(1e9, "[E] > 0"))
    before, began = events_at_pause(), time.perf_counter()
    client.simulation_continue(f"[E] > {EVENTS}")
    events = events_at_pause() - before
    print(json.dumps({"ns_per_step": 1e9 * (time.perf_counter() - began) / events}))
    client.shutdown()


if __name__ == "__main__":
    main()
