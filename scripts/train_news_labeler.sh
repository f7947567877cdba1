#!/usr/bin/env bash
# Train a shipped news labeller: scripts/train_news_labeler.sh DATA news-labeler|news-judge
# DATA is the folder of corpora that docs/results.md describes. The model is left in work/.
set -euo pipefail
data=$(realpath "$1")
name=$2
case $name in
    news-labeler) base=sentence-transformers/all-MiniLM-L6-v2 seed=0 ;;
    news-judge) base=distilbert/distilbert-base-uncased seed=1 ;;
    *) echo "no shipped labeller $name" >&2 && exit 2 ;;
esac
mkdir -p work && cd work
for split in train validation; do
    gzip -dc "$data/news-discourse/$split.jsonl.gz" > "news-discourse-$split.jsonl"
done
sctg-train labeler news-discourse-train.jsonl --validation news-discourse-validation.jsonl \
    --base "$base" --seed "$seed" --resume -o "$name"
