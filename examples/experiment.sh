#!/usr/bin/env bash
# The paper's experiments, from raw corpora to a report:
#     experiment.sh small|paper FOLDER LABELLED HELD_OUT ARTICLES...
#     experiment.sh small|paper FOLDER rules HELD_OUT RECIPES...
# For news, LABELLED and HELD_OUT are splits of NewsDiscourse, and ARTICLES are All-The-News's CSV files. Recipes are
# labelled by the verb rules, and are Recipe1M+'s JSON or RecipeNLG's CSV. Any of them may be JSONL instead, plain or
# gzipped. Run it again to go on after an interruption.
# A variable of the same name overrides each setting below. Use a new FOLDER after changing one.
set -euo pipefail
if [ $# -lt 5 ]; then
    echo "usage: $0 small|paper FOLDER LABELLED|rules HELD_OUT ARTICLES..." >&2 && exit 2
fi
size=$1 folder=$2 labelled=$3 held_out=$4
shift 4

if [ "$labelled" = rules ]; then
    schema=recipe csv=recipenlg own_metric=ingredients
    [ "$size" != paper ] || : "${T5_STEPS:=100000}" "${GPT_STEPS:=100000}" "${T5_BATCH:=8}" "${GPT_BATCH:=8}" "${BEAMS:=5}"
    : "${BEAMS:=2}" "${TEMPERATURE:=0.2}"
else
    schema=news csv=all-the-news own_metric=repetition
    : "${BEAMS:=1}" "${TEMPERATURE:=0.7}"
fi

case $size in
    paper)
        : "${T5:=google/flan-t5-base}" "${GPT:=openai-community/gpt2}" "${ZERO_SHOT:=google/flan-t5-xxl}"
        : "${GUIDE:=distilbert/distilbert-base-uncased}" "${PERPLEXITY:=facebook/opt-2.7b}"
        : "${ARTICLES:=1000000}" "${DOCUMENTS:=200}" "${SEEDS:=5}" "${CONTEXT:=1024}" "${UNIT_TOKENS:=256}"
        : "${JUDGE_STEPS:=10000}" "${GUIDE_STEPS:=10000}" "${T5_STEPS:=200000}" "${GPT_STEPS:=200000}"
        : "${T5_BATCH:=4}" "${GPT_BATCH:=4}" "${GENERATOR_RATE:=3e-5}" "${LABELER_RATE:=3e-5}" "${HEAD_RATE:=3e-5}"
        : "${SCHEDULE:=constant}" "${CHECKPOINT_EVERY:=1000}" "${JOBS:=1}"
        : "${SYSTEMS:=t5-plain t5-local t5-past t5-full gpt-plain gpt-guided zero-shot-plain zero-shot-past}"
        ;;
    small)
        : "${T5:=google/flan-t5-small}" "${GPT:=distilbert/distilgpt2}" "${ZERO_SHOT:=google/flan-t5-small}"
        : "${GUIDE:=sentence-transformers/all-MiniLM-L6-v2}" "${PERPLEXITY:=HuggingFaceTB/SmolLM2-135M-Instruct}"
        : "${ARTICLES:=400}" "${DOCUMENTS:=20}" "${SEEDS:=1}" "${CONTEXT:=256}" "${UNIT_TOKENS:=64}"
        : "${JUDGE_STEPS:=500}" "${GUIDE_STEPS:=600}" "${T5_STEPS:=280}" "${GPT_STEPS:=400}"
        : "${T5_BATCH:=8}" "${GPT_BATCH:=4}" "${GENERATOR_RATE:=3e-4}" "${LABELER_RATE:=7e-5}" "${HEAD_RATE:=5e-4}"
        : "${SCHEDULE:=decay}" "${CHECKPOINT_EVERY:=100}" "${JOBS:=2}"
        : "${SYSTEMS:=t5-plain t5-local t5-past t5-full gpt-plain gpt-guided zero-shot-past}"
        # Two jobs of one thread each get more out of two cores than one job of two.
        export OMP_NUM_THREADS=${OMP_NUM_THREADS:-1}
        ;;
    *) echo "the size is small or paper, not $size" >&2 && exit 2 ;;
esac
: "${JUDGE:=distilbert/distilbert-base-uncased}"
# glibc otherwise hands each large tensor back to the kernel.
export MALLOC_MMAP_THRESHOLD_=4000000000 MALLOC_TRIM_THRESHOLD_=8000000000

# once FILE COMMAND...: the file appears only when the command has succeeded.
once() {
    local file=$1
    shift
    [ ! -f "$file" ] || return 0
    "$@" > "$file.partial"
    mv "$file.partial" "$file"
}

records() {
    for corpus; do
        case $corpus in
            *.jsonl | *.gz) gzip -dcf "$corpus" && echo ;;
            *.csv) sctg-import --from "$csv" "$corpus" ;;
            *.json) sctg-import --from recipe1m "$corpus" ;;
            *) sctg-import --from news-discourse "$corpus" ;;
        esac
    done
}
articles() { records "$@" | sctg-clean | sctg-split --sample "$ARTICLES" | sctg-segment; }
by_rules() { sctg-label --schema recipe --model rules "$@"; }
sample() {
    if [ "$schema" = recipe ]; then
        records "$@" | sctg-clean | sctg-split --sample "$DOCUMENTS" | sctg-segment | by_rules
    else
        records "$@" | sctg-split --sample "$DOCUMENTS"
    fi
}

train() {
    local kind=$1 name=$2
    shift 2
    [ -f "$folder/models/$name/sctg.json" ] ||
        sctg-train "$kind" "$@" --schema "$schema" --tune full --schedule "$SCHEDULE" --checkpoint-every "$CHECKPOINT_EVERY" --resume \
            -o "$folder/models/$name" >> "$folder/logs/$name.jsonl"
}
train_labeler() {
    train labeler "$@" "$folder/labelled.jsonl" --no-neighbours --readers 1 --batch-size 32 \
        --learning-rate "$LABELER_RATE" --head-learning-rate "$HEAD_RATE"
}
train_generator() {
    train generator "$@" --context "$CONTEXT" --max-unit-tokens "$UNIT_TOKENS" --learning-rate "$GENERATOR_RATE"
}

prepare() {
    case $1 in
        judge)
            train_labeler judge --base "$JUDGE" --steps "$JUDGE_STEPS"
            once "$folder/silver.jsonl" sctg-label --model "$folder/models/judge" "$folder/articles.jsonl"
            ;;
        gpt)
            [[ $SYSTEMS != *gpt-* ]] || train_generator gpt-plain "$folder/articles.jsonl" --base "$GPT" --mode none \
                --steps "$GPT_STEPS" --batch-size "$GPT_BATCH"
            [[ $SYSTEMS != *gpt-guided* ]] || train_labeler guide --base "$GUIDE" --spans --steps "$GUIDE_STEPS" --seed 1
            ;;
    esac
}

run_system() {
    local system=$1 mode=${1##*-} flags
    case $mode in plain | guided) mode=none ;; esac
    case $system in
        t5-*)
            train_generator "$system" "$folder/silver.jsonl" --base "$T5" --layout paper --mode "$mode" \
                --steps "$T5_STEPS" --batch-size "$T5_BATCH"
            flags=(--model "$folder/models/$system")
            ;;
        gpt-*) flags=(--model "$folder/models/gpt-plain") ;;
        zero-shot-*) flags=(--model "$ZERO_SHOT") ;;
        *) echo "no system $system" >&2 && exit 2 ;;
    esac
    case $system in
        gpt-guided) flags+=(--guide "$folder/models/guide" --temperature "$TEMPERATURE" --top-p 0.8) ;;
        t5-plain | gpt-plain) flags+=(--temperature "$TEMPERATURE" --top-k 5 --top-p 1) ;;
        *) flags+=(--temperature "$TEMPERATURE" --top-p 0.8 --beams "$BEAMS") ;;
    esac
    for seed in $(seq "$SEEDS"); do
        local drafts=$folder/drafts/$system-$seed
        [ ! -f "$drafts.judged.jsonl" ] || continue
        sctg-generate "$folder/sample.jsonl" "${flags[@]}" --mode "$mode" --candidates 1 --phrase-penalty 0 \
            --context "$CONTEXT" --max-tokens "$UNIT_TOKENS" --seed "$seed" -o "$drafts.jsonl" --resume
        once "$drafts.judged.jsonl" sctg-label --model "$folder/models/judge" "$drafts.jsonl"
    done
}

# each FUNCTION ITEM...: runs JOBS of them at a time.
each() {
    local function=$1 running=()
    shift
    for item; do
        if [ ${#running[@]} -ge "$JOBS" ]; then
            wait "${running[0]}"
            running=("${running[@]:1}")
        fi
        "$function" "$item" &
        running+=($!)
    done
    for job in "${running[@]}"; do wait "$job"; done
}
# After a failure the other jobs end first, so that the next run does not meet them.
trap wait EXIT

mkdir -p "$folder"/{models,logs,drafts}
once "$folder/sample.jsonl" sample "$held_out"
once "$folder/articles.jsonl" articles "$@"
if [ "$schema" = recipe ]; then
    once "$folder/labelled.jsonl" by_rules "$folder/articles.jsonl"
else
    once "$folder/labelled.jsonl" records "$labelled"
fi
each prepare judge gpt
read -ra systems <<< "$SYSTEMS"
each run_system "${systems[@]}"

named=() shown=()
for system in "${systems[@]}"; do
    shown+=("$folder/drafts/$system-1.judged.jsonl")
    for seed in $(seq "$SEEDS"); do named+=(--system "$system" "$folder/drafts/$system-$seed.judged.jsonl"); done
done
env -u OMP_NUM_THREADS sctg-score "${named[@]}" --human --model "$folder/models/judge" -o "$folder/scores.jsonl" \
    --metric accuracy --metric divergence --metric bleu --metric rouge --metric "$own_metric" \
    --metric perplexity --perplexity-model "$PERPLEXITY"
sctg-render --format html "${shown[@]}" "$folder/scores.jsonl" --plot "$folder/roles.png" -o "$folder/report.html"
sctg-render "$folder/scores.jsonl"
