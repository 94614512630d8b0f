#!/bin/sh
# Runs one shard of bitexact in each task of a Slurm job array:
#
#     sbatch --array=1-8 examples/slurm.sh OUT [arguments of bitexact run]...
#     bitexact report OUT/shard-* --out OUT/merged
#
# OUT must be on a file system that every node shares. A task that is requeued does
# only what is left of its shard. A shard that has finished, or whose compiler or driver
# has changed, starts anew. To finish a run, submit only the tasks that were cut short,
# and give the number of shards: SHARDS=8 sbatch --array=3,5 ...
#
# Each task asks for one GPU. For a target that needs none, submit with --gres=none.
#SBATCH --job-name=bitexact
#SBATCH --gres=gpu:1
#SBATCH --requeue
set -eu
out=$1
shift
exec "${BITEXACT:-bitexact}" run "$@" --resume \
	--shard "$SLURM_ARRAY_TASK_ID/${SHARDS:-$SLURM_ARRAY_TASK_MAX}" --out "$out/shard-$SLURM_ARRAY_TASK_ID"
