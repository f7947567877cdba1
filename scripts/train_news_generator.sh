#!/usr/bin/env bash
# Train the shipped news generator: scripts/train_news_generator.sh DATA
# DATA is the folder of corpora that docs/results.md describes. The model is left in work/.
# Run it again to go on after an interruption.
set -euo pipefail
data=$(realpath "$1")
corpus() { python "$scripts/news_corpus.py" "$@"; }
scripts=$(dirname "$(realpath "$0")")
mkdir -p work && cd work

if [ ! -f news-silver.jsonl ]; then
    {
        gzip -dc "$data/news/wikinews.jsonl.gz" | corpus tidy
        gzip -dc "$data/news/allsides.jsonl.gz" | corpus tidy | sed -n 1,1500p
    } | sctg-segment > news-segmented.jsonl
    sctg-label --model news-ranker --precision fp32 news-segmented.jsonl > news-labelled.jsonl
    # The labeller seldom finds the rare roles, so the corpus authors' own labels fill in.
    gzip -dc "$data/news-discourse/train.jsonl.gz" | corpus select 150 > news-gold.jsonl
    gzip -dc "$data/news-discourse/validation.jsonl.gz" | sed -n '1~8p' | corpus select 12 > news-validation.jsonl
    corpus select 1700 < news-labelled.jsonl > news-silver.partial && mv news-silver.partial news-silver.jsonl
fi

# glibc otherwise hands each large tensor back to the kernel, which costs a quarter of the time.
export MALLOC_MMAP_THRESHOLD_=4000000000 MALLOC_TRIM_THRESHOLD_=8000000000
# Two processes of one thread each get more out of two cores than one process of two.
OMP_NUM_THREADS=1 torchrun --standalone --nproc-per-node 2 -m sctg train generator \
    news-silver.jsonl news-gold.jsonl --validation news-validation.jsonl \
    --lora-layers 12 --lora-rank 24 --learning-rate 6e-4 --batch-size 2 --steps 820 --report-every 410 \
    --mode past --mode full --mode past --mode past --mode local --mode past --mode full --mode past --mode past \
    --resume -o news-generator
