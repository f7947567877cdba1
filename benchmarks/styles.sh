#!/usr/bin/env bash
# Learn styles from all of a training split and from 30 of its entries, and score them: benchmarks/styles.sh DATA
# The styles and drafts are left in work/styles.
set -euo pipefail
data=$1/writing
mkdir -p work/styles

measure() {
    local dev=$data/$1-dev.jsonl.gz name=work/styles/$1-$2
    echo "$1, $2"
    sctg-train style --validation "$dev" --overwrite -o "$name.toml"
    sctg-generate "$dev" --style "$name.toml" --uncovered omit -o "$name.jsonl"
    sctg-score "$name.jsonl" --metric bleu --format table
}
for corpus in games products; do
    gzip -dc "$data/$corpus-train.jsonl.gz" | measure "$corpus" all
    sctg-split --sample 30 "$data/$corpus-train.jsonl.gz" | measure "$corpus" 30
done
