#!/bin/sh
# Spreads an estimate or a check over GNU parallel, and prints the merged result.
# Usage: parallel.sh PARTS FOLDER estimate RULES GRAPH --seed N [FLAGS]
# Run it again after a failure: the parts that FOLDER already holds are kept.
# Options for parallel itself, such as --sshlogin, go in the variable PARALLEL.
set -eu

parts=$1
folder=$2
shift 2
mkdir -p "$folder"

# Exit codes 1 and 3 come with a result, so it is left to `merge` to say whether a part is bad.
for part in $(seq "$parts"); do
    [ -s "$folder/$part.json" ] || echo "$part"
done | parallel --quote --results "$folder/{}.out" rewrite "$@" --threads 1 --json --shard "{}/$parts" >/dev/null || true

for output in "$folder"/*.out; do
    [ ! -s "$output" ] || mv "$output" "${output%.out}.json"
done
rewrite merge "$folder"/*.json
