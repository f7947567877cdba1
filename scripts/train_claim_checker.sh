#!/usr/bin/env bash
# Train the shipped claim checker: scripts/train_claim_checker.sh DATA
# DATA is the folder of corpora that docs/results.md describes. The model is left in work/.
# Run it again to go on after an interruption.
set -euo pipefail
data=$(realpath "$1")
root=$(dirname "$(dirname "$(realpath "$0")")")
mkdir -p work && cd work

corpus() { python "$root/scripts/checker_corpus.py" "$@"; }
corpus claims "$root"/data/claims/*.jsonl > claims.jsonl
python "$root/scripts/writer_corpus.py" train "$root"/data/facts/{directories,exports,linked-*,listings}.jsonl |
    corpus facts - > fact-claims.jsonl
gzip -dc "$data/checking/summedits-dev.jsonl.gz" | sed -n '1~6p' > claims-validation.jsonl
sctg-train checker claims.jsonl fact-claims.jsonl --validation claims-validation.jsonl --lora-layers 8 --lora-rank 8 \
    --learning-rate 6e-4 --resume -o claim-checker
