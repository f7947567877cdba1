#!/usr/bin/env bash
# Write a news brief from each set of a reporter's notes: brief.sh NOTES.jsonl FOLDER
# The notes are facts, in any order. Each has its role, its wording, and the value that must not be lost.
# FOLDER gets briefs.jsonl, briefs.txt, and review.html, which shows each sentence with its note.
# A brief that fails the check goes to held.jsonl instead, and the exit code is then 4.
set -euo pipefail
if [ $# -ne 2 ]; then
    echo "usage: $0 NOTES.jsonl FOLDER" >&2 && exit 2
fi
notes=$1 folder=$2
mkdir -p "$folder"

status=0
sctg-plan --template brief "$notes" | sctg-generate |
    sctg-check --strict --rejects "$folder/held.jsonl" -o "$folder/briefs.jsonl" || status=$?
[ $status -eq 0 ] || [ $status -eq 4 ] || exit $status
sctg-render --no-roles "$folder/briefs.jsonl" -o "$folder/briefs.txt"
sctg-render --format html "$folder/briefs.jsonl" -o "$folder/review.html"
exit $status
