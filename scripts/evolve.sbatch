#!/usr/bin/env bash
# Evolves an ensemble as a Slurm job array, one shard to a task. It takes a folder for the shards, and then
# the arguments of `nidaviz evolve`. The array must count from 0:
#
#   job=$(sbatch --parsable scripts/evolve.sbatch shards digits --images IMAGES --labels LABELS)
#   sbatch --dependency=afterok:$job --wrap 'nidaviz merge shards/*.json --out ensemble.json'
#
# A task that is preempted, runs out of time or is submitted again goes on from its checkpoint.
#SBATCH --job-name=nidaviz-evolve
#SBATCH --array=0-9
#SBATCH --cpus-per-task=1
#SBATCH --mem=1G
#SBATCH --time=2:00:00
#SBATCH --requeue
set -euo pipefail
declare -r folder=${1:?FOLDER TASK [ARGUMENTS]}
# To submit only some tasks again, set SHARDS to the size of the whole array.
declare -r shards=${SHARDS:-$SLURM_ARRAY_TASK_COUNT}
mkdir -p "$folder"
exec nidaviz evolve "${@:2}" --shard "$SLURM_ARRAY_TASK_ID/$shards" --threads "${SLURM_CPUS_PER_TASK:-1}" \
  --resume --out "$folder/$SLURM_ARRAY_TASK_ID.json"
