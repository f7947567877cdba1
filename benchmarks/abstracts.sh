#!/usr/bin/env bash
# Label abstracts after learning from N of them, where 0 is zero-shot: benchmarks/abstracts.sh DATA N
# SHARE=1/3 scores every third abstract.
set -euo pipefail
data=$1 count=$2
flags=(--schema "$(dirname "$0")/abstracts.toml")
mkdir -p work

if [ "$count" -gt 0 ]; then
    time gzip -dc "$data/abstracts/train.jsonl.gz" | sctg-split --sample "$count" |
        sctg-train labeler "${flags[@]}" --overwrite -o work/abstract-labeler > /dev/null
    flags+=(--model work/abstract-labeler)
fi
gzip -dc "$data/abstracts/dev.jsonl.gz" | sctg-label --relabel --shard "${SHARE:-1/1}" "${flags[@]}" |
    sctg-score --metric labels "${flags[@]:0:2}" --format table
