#!/usr/bin/env bash
# Train the shipped news generator: scripts/train_news_generator.sh DATA
# DATA is the folder of corpora that docs/results.md describes. The model is left in work/.
# Run it again to go on after an interruption.
set -euo pipefail
data=$(realpath "$1")
root=$(dirname "$(dirname "$(realpath "$0")")")
mkdir -p work && cd work

gzip -dc "$data/news-discourse/train.jsonl.gz" > news-discourse-train.jsonl
sctg-label --model news-ranker --relabel news-discourse-train.jsonl -o news-relabelled.jsonl
python "$root/scripts/news_corpus.py" 300 < news-relabelled.jsonl > news-real.jsonl
python "$root/scripts/news_corpus.py" 45 consequence < news-relabelled.jsonl > news-consequences.jsonl
sed -n '1~2p' news-real.jsonl > news-real-1.jsonl
sed -n '2~2p' news-real.jsonl > news-real-2.jsonl
cat "$root"/data/news/{business,events,politics}.jsonl > news-written.jsonl
cp "$root"/data/news/{long-reports,events}.jsonl .

modes=$(printf -- '--mode %s ' past full past past local past full past past none past)
# stage NAME FLAG...
stage() {
    # shellcheck disable=SC2086
    [ -f "$1/sctg.json" ] || sctg-train generator "${@:2}" --batch-size 2 --report-every 20 $modes \
        --role-dropout 0.15 --discriminative 4 --resume -o "$1"
}
stage news-generator-1 news-written.jsonl news-real-1.jsonl --base HuggingFaceTB/SmolLM2-135M --lora-layers 22 \
    --learning-rate 1e-3 --min-confidence 0.5 --balance 0.5
# Long articles, and more weight for the rare roles.
stage news-generator-2 long-reports.jsonl events.jsonl news-real-2.jsonl --base news-generator-1 \
    --learning-rate 6e-4 --min-confidence 0.5 --balance 0.7 --seed 1
# The model-written consequences are mostly in the present perfect, and real ones in the simple past.
stage news-generator news-consequences.jsonl --base news-generator-2 \
    --learning-rate 4e-4 --epochs 2 --balance 0.7 --seed 2
