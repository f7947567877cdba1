#!/usr/bin/env bash
# Write a catalogue from a spreadsheet with a row for each object: catalogue.sh SHEET.csv FOLDER
# FOLDER gets entries.jsonl, catalogue.md, and review.html, which shows each sentence with its facts.
# An entry that fails the check goes to held.jsonl instead, and the exit code is then 4.
set -euo pipefail
if [ $# -ne 2 ]; then
    echo "usage: $0 SHEET.csv FOLDER" >&2 && exit 2
fi
sheet=$1 folder=$2
mkdir -p "$folder"

status=0
sctg-import --from csv --facts "$sheet" |
    sctg-order-facts --order kind,maker,date,material,height,weight,inscription,condition,donor,gallery,price |
    sctg-generate --templates "$(dirname "$0")/catalogue-templates.toml" |
    sctg-check --strict --rejects "$folder/held.jsonl" -o "$folder/entries.jsonl" || status=$?
[ $status -eq 0 ] || [ $status -eq 4 ] || exit $status
sctg-render --format markdown --no-roles "$folder/entries.jsonl" -o "$folder/catalogue.md"
sctg-render --format html "$folder/entries.jsonl" -o "$folder/review.html"
exit $status
