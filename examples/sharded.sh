#!/usr/bin/env bash
# Write in N processes, and join the parts in the input's order: sharded.sh N PLANS DRAFTS
# Run it again to go on after a failure.
set -euo pipefail
shards=$1 plans=$2 drafts=$3

# The shards share this machine's cores.
export OMP_NUM_THREADS=${OMP_NUM_THREADS:-1}
parts=() jobs=()
for shard in $(seq "$shards"); do
    part=$drafts.$shard-of-$shards
    sctg-generate "$plans" --shard "$shard/$shards" -o "$part" --resume &
    jobs+=($!) parts+=("$part")
done
for job in "${jobs[@]}"; do wait "$job"; done

# The records were dealt out in turn, so take a line from each part in turn.
paste -d '\n' "${parts[@]}" | sed '/^$/d' > "$drafts"
rm "${parts[@]}"
