#!/usr/bin/env bash
# Write to the plans of 200 validation recipes, and score the drafts: benchmarks/recipes.sh DATA [FLAG...]
# The flags go to sctg-generate. The drafts are left in work/.
set -euo pipefail
data=$1
shift
mkdir -p work/drafts
recipes=work/drafts/recipes

gzip -dc "$data/recipes/validation.jsonl.gz" | sctg-split --sample 200 | sctg-segment |
    sctg-label --schema recipe -o "$recipes.human.jsonl"
sctg-generate --candidates 1 "$@" "$recipes.human.jsonl" | sctg-label -o "$recipes.jsonl"
sctg-score "$recipes.jsonl" --format table
sctg-score "$recipes.human.jsonl" --metric ingredients --format table
