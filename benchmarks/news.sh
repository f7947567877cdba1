#!/usr/bin/env bash
# Write to the plans of the validation articles, and judge the drafts: benchmarks/news.sh DATA NAME [FLAG...]
# The flags go to sctg-generate. SHARE=1/5 takes every fifth article.
# A run goes on from the drafts in work/drafts/, so remove them after changing the model or the flags.
set -euo pipefail
data=$1 name=$2
shift 2
mkdir -p work/drafts
drafts=work/drafts/$name

gzip -dc "$data/news-discourse/validation.jsonl.gz" |
    sctg-generate --shard "${SHARE:-1/1}" -o "$drafts.jsonl" --resume "$@"
sctg-label --model news-judge "$drafts.jsonl" -o "$drafts.judged.jsonl"
sctg-score "$drafts.judged.jsonl" --human --format table
python "$(dirname "$0")/wording.py" "$drafts.judged.jsonl"
