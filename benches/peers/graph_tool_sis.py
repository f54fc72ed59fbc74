"""The epidemic of `baseline.c` in graph-tool, which approximates it in ticks: `graph_tool_sis.py EDGE_LIST`."""

import json
import math
import random
import sys
import time
from pathlib import Path

import graph_tool
from graph_tool.dynamics import SISState

TICK = 0.1
TICKS = 200


def main() -> None:
    graph = graph_tool.Graph(directed=False)
    graph.add_edge_list([tuple(map(int, line.split())) for line in Path(sys.argv[1]).read_text().splitlines()])
    infected = graph.new_vertex_property("int", vals=[random.getrandbits(1) for _ in graph.vertices()])
    state = SISState(graph, beta=1 - math.exp(-0.5 * TICK), gamma=1 - math.exp(-TICK), s=infected)
    began = time.process_time()
    flips = state.iterate_async(niter=TICKS * graph.num_vertices())
    print(json.dumps({"ns_per_step": 1e9 * (time.process_time() - began) / flips}))


if __name__ == "__main__":
    main()
