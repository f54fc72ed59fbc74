#!/bin/sh
# Submits an estimate or a check to Slurm as a job array, and a job that merges the parts into FOLDER/result.txt.
# Usage: slurm.sh PARTS FOLDER estimate RULES GRAPH --seed N [FLAGS]
# The nodes must share this folder. Set a partition or a time limit with SBATCH_PARTITION or SBATCH_TIMELIMIT.
set -eu

export REWRITE_PARTS="$1" REWRITE_FOLDER="$2"
shift 2
mkdir -p "$REWRITE_FOLDER"

array=$(sbatch --parsable --array "1-$REWRITE_PARTS" --output "$REWRITE_FOLDER/%a.json" --error "$REWRITE_FOLDER/%a.log" \
    /dev/stdin "$@" <<'JOB'
#!/bin/sh
exec rewrite "$@" --json --threads "${SLURM_CPUS_PER_TASK:-1}" --shard "$SLURM_ARRAY_TASK_ID/$REWRITE_PARTS"
JOB
)

# `afterany`, because exit codes 1 and 3 come with a result.
sbatch --dependency "afterany:${array%%;*}" --output "$REWRITE_FOLDER/result.txt" <<'JOB'
#!/bin/sh
exec rewrite merge "$REWRITE_FOLDER"/*.json
JOB
