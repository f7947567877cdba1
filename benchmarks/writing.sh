#!/usr/bin/env bash
# Write from facts that the writer has never seen, then check and score the drafts: benchmarks/writing.sh DATA [FLAG...]
# The flags go to sctg-generate. The drafts are left in work/drafts.
set -euo pipefail
data=$1
shift
root=$(dirname "$(dirname "$(realpath "$0")")")
mkdir -p work/drafts

measure() {
    echo "$1"
    sctg-generate "${@:2}" | sctg-check -o "work/drafts/$1.jsonl"
    sctg-score "work/drafts/$1.jsonl" --metric bleu --metric grounding --format table
}
gzip -dc "$data/writing/rel2text-dev.jsonl.gz" | measure rel2text "$@"
sctg-split --sample 300 "$data/writing/webnlg-dev.jsonl.gz" | measure webnlg "$@"
python "$root/scripts/writer_corpus.py" held-out "$root"/data/facts/*.jsonl | sctg-split --sample 100 | measure tables "$@"
gzip -dc "$data/writing/games-dev.jsonl.gz" | measure games "$@"
