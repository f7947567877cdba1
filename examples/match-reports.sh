#!/usr/bin/env bash
# Write a report in German on each match in a JSON feed: match-reports.sh MATCHES.json
set -euo pipefail
if [ $# -ne 1 ]; then
    echo "usage: $0 MATCHES.json" >&2 && exit 2
fi

sctg-import --from json "$1" --fact heim=home.name --fact gast=away.name --fact heimtore=home.goals \
    --fact gasttore=away.goals --fact ausgang=result --fact datum=date --fact 'schuetzen=goals[].player' \
    --fact stadion=venue.name --fact zuschauer=venue.attendance --fact gelb=cards.yellow |
    sctg-generate --style "$(dirname "$0")/spielbericht.toml" | sctg-check --strict |
    sctg-render --format markdown --no-roles --no-notice
