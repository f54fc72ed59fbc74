"""The weighted tree election as a researcher would script it: `networkx_election.py EDGE_LIST`."""

import heapq
import json
import random
import sys
import time

import networkx

STEPS = 300_000


def elect(tree: networkx.Graph) -> int:
    degree = dict(tree.degree)
    weight = dict.fromkeys(tree, 1)
    alarms = [(random.expovariate(1), v) for v in tree if degree[v] == 1]
    heapq.heapify(alarms)
    while len(weight) > 1:
        now, leaf = heapq.heappop(alarms)
        parent = next(u for u in tree[leaf] if u in weight)
        weight[parent] += weight.pop(leaf)
        degree[parent] -= 1
        if degree[parent] == 1:
            heapq.heappush(alarms, (now + random.expovariate(weight[parent]), parent))
    return int(next(iter(weight)))


def main() -> None:
    tree = networkx.read_edgelist(sys.argv[1], nodetype=int)
    trials = max(1, STEPS // len(tree))
    began = time.process_time()
    for _ in range(trials):
        elect(tree)
    print(json.dumps({"ns_per_step": 1e9 * (time.process_time() - began) / (trials * len(tree))}))


if __name__ == "__main__":
    main()
