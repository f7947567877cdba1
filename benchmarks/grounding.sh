#!/usr/bin/env bash
# Write from 100 sets of WebNLG dev, and check the drafts: benchmarks/grounding.sh DATA [FLAG...]
# The flags go to sctg-generate. The drafts are left in work/.
set -euo pipefail
data=$1
shift
mkdir -p work/drafts

gzip -dc "$data/facts/webnlg-dev.jsonl.gz" | sctg-split --sample 100 | sctg-order-facts |
    sctg-generate "$@" | sctg-check -o work/drafts/webnlg.jsonl
sctg-score work/drafts/webnlg.jsonl --metric grounding --format table
