"""The epidemic of `baseline.c` in EoN: `eon_sis.py EDGE_LIST`."""

import json
import sys
import time

import EoN
import networkx


def main() -> None:
    graph = networkx.read_edgelist(sys.argv[1], nodetype=int)
    began = time.process_time()
    times, _, _ = EoN.fast_SIS(graph, tau=0.5, gamma=1, rho=0.5, tmax=4)
    print(json.dumps({"ns_per_step": 1e9 * (time.process_time() - began) / len(times)}))


if __name__ == "__main__":
    main()
