#!/usr/bin/env bash
# Train a shipped recipe model: scripts/train_recipe_models.sh DATA recipe-labeler|recipe-generator|recipe-planner
# DATA is the folder of corpora that docs/results.md describes. The model is left in work/.
# Run it again to go on after an interruption.
set -euo pipefail
data=$(realpath "$1")
name=$2
scripts=$(dirname "$(realpath "$0")")
mkdir -p work && cd work

for split in train validation; do
    if [ ! -f "recipes-$split.jsonl" ]; then
        gzip -dc "$data/recipes/$split.jsonl.gz" | sctg-segment |
            sctg-label --schema recipe --model rules > "recipes-$split.partial"
        mv "recipes-$split.partial" "recipes-$split.jsonl"
    fi
done

# glibc otherwise hands each large tensor back to the kernel, which costs a quarter of the time.
export MALLOC_MMAP_THRESHOLD_=4000000000 MALLOC_TRIM_THRESHOLD_=8000000000
case $name in
    recipe-generator)
        python "$scripts/recipe_corpus.py" 1300 < recipes-train.jsonl > recipes-sound.jsonl
        python "$scripts/recipe_corpus.py" 20 < recipes-validation.jsonl > recipes-sound-validation.jsonl
        sctg-train generator recipes-sound.jsonl --validation recipes-sound-validation.jsonl \
            --lora-layers 12 --lora-rank 16 --learning-rate 1e-3 --batch-size 2 --report-every 325 \
            --mode past --mode full --mode past --mode past --mode local --mode past --mode past \
            --resume -o "$name"
        ;;
    recipe-labeler)
        sed -n 1,4000p recipes-train.jsonl > recipes-train-4000.jsonl
        sctg-train labeler recipes-train-4000.jsonl --validation recipes-validation.jsonl \
            --tune lora --no-neighbours --readers 1 --learning-rate 1e-3 --batch-size 32 --epochs 1 \
            --report-every 600 --checkpoint-every 200 --resume -o "$name"
        ;;
    recipe-planner) sctg-train planner recipes-train.jsonl --validation recipes-validation.jsonl --overwrite -o "$name" ;;
    *) echo "no shipped model $name" >&2 && exit 2 ;;
esac
