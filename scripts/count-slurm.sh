#!/usr/bin/env bash
# One task of a Slurm job array that counts in shards. DIR must be on a shared file system.
# A task that is requeued or submitted again resumes from its checkpoint.
#
#   sbatch --array=1-N [--cpus-per-task=T --mem=SIZE] count-slurm.sh DIR N BOARD [FLAGS OF bench count]
#   bench merge DIR/shard-*.json
#
# BENCH names the binary (default bench).
#SBATCH --job-name=tourbench
#SBATCH --requeue
set -euo pipefail
if [[ $# -lt 3 || -z ${SLURM_ARRAY_TASK_ID:-} ]]; then
	echo "usage: sbatch --array=1-N count-slurm.sh DIR N BOARD [FLAGS OF bench count]" >&2
	exit 2
fi
dir=$1 shards=$2 k=$SLURM_ARRAY_TASK_ID
shift 2
mkdir -p -- "$dir"
"${BENCH:-bench}" count --threads "${SLURM_CPUS_PER_TASK:-1}" --shard "$k/$shards" --checkpoint "$dir/checkpoint-$k" "$@" >"$dir/shard-$k.json.partial"
mv -- "$dir/shard-$k.json.partial" "$dir/shard-$k.json"
