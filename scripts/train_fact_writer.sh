#!/usr/bin/env bash
# Train the shipped fact writer and its verifier: scripts/train_fact_writer.sh DATA
# DATA is the folder of corpora that docs/results.md describes. The models are left in work/.
# Run it again to go on after an interruption.
set -euo pipefail
data=$(realpath "$1")
root=$(dirname "$(dirname "$(realpath "$0")")")
mkdir -p work && cd work

corpus() { python "$root/scripts/writer_corpus.py" "$@"; }
gzip -dc "$data/writing/rel2text-train.jsonl.gz" > rel2text-train.jsonl
corpus train "$root"/data/facts/{directories,exports,linked-*,listings,offices,registers,relations,technical}.jsonl > rows.jsonl
corpus held-out "$root"/data/facts/*.jsonl | sed -n '1~6p' > rows-validation.jsonl
corpus notes "$root"/data/news/*.jsonl > notes.jsonl

cp "$root"/data/facts/{corrections,literal}.jsonl .
cat rel2text-train.jsonl notes.jsonl | sed -n '1~6p' > replay.jsonl

# stage KIND NAME FLAG...
stage() {
    [ -f "$2/sctg.json" ] || sctg-train "$1" "${@:3}" --validation rows-validation.jsonl --resume -o "$2"
}
stage writer fact-writer-1 rows.jsonl rel2text-train.jsonl notes.jsonl --lora-layers 22 --learning-rate 8e-4
# The first stage guesses at what a column means. The second learns from its corrected drafts, and from literal texts.
stage writer fact-writer corrections.jsonl literal.jsonl replay.jsonl --base fact-writer-1 --learning-rate 5e-4 \
    --batch-size 12 --seed 1
stage verifier fact-verifier-1 rows.jsonl rel2text-train.jsonl notes.jsonl --lora-layers 4 --learning-rate 8e-4
stage verifier fact-verifier corrections.jsonl replay.jsonl --base fact-verifier-1 --epochs 2 --seed 1
