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
        modes=(--mode past --mode full --mode past --mode past --mode local --mode past --mode past)
        [ -f "$name-1/sctg.json" ] || sctg-train generator recipes-sound.jsonl --validation recipes-sound-validation.jsonl \
            --lora-layers 12 --lora-rank 16 --learning-rate 1e-3 --batch-size 2 --report-every 325 \
            "${modes[@]}" --resume -o "$name-1"
        # The second stage lets it be guided.
        tail -n 3000 recipes-train.jsonl | python "$scripts/recipe_corpus.py" 250 > recipes-more.jsonl
        sctg-train generator recipes-more.jsonl --base "$name-1" --learning-rate 6e-4 --batch-size 2 --report-every 25 \
            --role-dropout 0.25 --balance 0.5 --discriminative 4 "${modes[@]}" --resume -o "$name"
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
