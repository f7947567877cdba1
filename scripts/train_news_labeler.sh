#!/usr/bin/env bash
# Train a shipped model on NewsDiscourse: scripts/train_news_labeler.sh DATA news-labeler|news-ranker|news-judge|news-planner
# DATA is the folder of corpora that docs/results.md describes. The model is left in work/.
# Run it again to go on after an interruption.
set -euo pipefail
data=$(realpath "$1")
name=$2
mkdir -p work && cd work
for split in train validation; do
    gzip -dc "$data/news-discourse/$split.jsonl.gz" > "news-discourse-$split.jsonl"
done

# glibc otherwise hands each large tensor back to the kernel, which costs a quarter of the time.
export MALLOC_MMAP_THRESHOLD_=4000000000 MALLOC_TRIM_THRESHOLD_=8000000000
train() { sctg-train "$1" news-discourse-train.jsonl --validation news-discourse-validation.jsonl "${@:2}" -o "$name"; }
case $name in
    news-labeler)
        train labeler --base FacebookAI/roberta-base --depth 8 --window 510 --tune lora --lora-layers 4 \
            --moved 0.5 --anchor main_event \
            --learning-rate 7e-4 --head-learning-rate 7e-4 --batch-size 3 --epochs 5 --report-every 168 --resume
        ;;
    news-ranker) train labeler --base sentence-transformers/all-MiniLM-L6-v2 --seed 0 --resume ;;
    news-judge) train labeler --base distilbert/distilbert-base-uncased --seed 1 --resume ;;
    news-planner) train planner --overwrite ;;
    *) echo "no shipped model $name" >&2 && exit 2 ;;
esac
