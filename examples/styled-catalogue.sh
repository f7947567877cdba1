#!/usr/bin/env bash
# Write a catalogue in a house style: styled-catalogue.sh STYLE.toml SHEET.csv CATALOGUE.md
# A row that the style cannot tell is named on stderr, which cron mails. The catalogue is then left as it was.
set -euo pipefail
if [ $# -ne 3 ]; then
    echo "usage: $0 STYLE.toml SHEET.csv CATALOGUE.md" >&2 && exit 2
fi
style=$1 sheet=$2 catalogue=$3

sctg-import --from csv --facts "$sheet" | sctg-generate --style "$style" | sctg-check --strict |
    sctg-render --format markdown --no-roles --no-notice -o "$catalogue.part"
mv "$catalogue.part" "$catalogue"
