#!/usr/bin/env bash
# Draft each file of articles in INBOX that has no drafts yet: nightly.sh INBOX DRAFTS
# A run that was cut short goes on where it stopped. Bad records are named on stderr, which cron mails.
set -euo pipefail
shopt -s nullglob
inbox=$1 drafts=$2
mkdir -p "$drafts"

skipping() { "$@" --on-error skip || [ $? -eq 3 ]; }

for articles in "$inbox"/*.jsonl; do
    result=$drafts/$(basename "$articles")
    [ -e "$result" ] && continue
    skipping sctg-segment "$articles" | skipping sctg-label | skipping sctg-generate -o "$result.part" --resume
    mv "$result.part" "$result"
done
