"""From entries to the table of a style file."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import replace
from statistics import fmean

from babel import Locale

from sctg.core.errors import TrainingError
from sctg.core.records import JsonObject
from sctg.core.sequences import grouped
from sctg.writing.styles.formats import ONLY_LISTED
from sctg.writing.styles.learning.arranging import as_tables, in_order, needed
from sctg.writing.styles.learning.entries import Entry, slot_type
from sctg.writing.styles.learning.locales import conjunction_of
from sctg.writing.styles.learning.merging import merge
from sctg.writing.styles.learning.recurrence import Evidence, recurring
from sctg.writing.styles.learning.spans import choose_formats, find_slots
from sctg.writing.styles.learning.wordings import learn_agreement, learn_conditions, learn_plurals, learn_wordings
from sctg.writing.styles.patterns import TITLE
from sctg.writing.styles.style import FORMAT_VERSION, style_from_table

_MOST_CANDIDATES = 400


def learn_style(given: Sequence[Entry], name: str, locale: str, spares: Sequence[JsonObject] = ()) -> JsonObject:
    """`spares` are sentences for what no learned one can tell."""
    entries, language = [replace(entry) for entry in given], Locale.parse(locale)
    formats = choose_formats(entries, language)
    find_slots(entries, formats, language)
    _close_sentences(entries)
    if language.language == "en":
        _unify_articles(entries)
    values = learn_wordings(entries)
    values |= learn_agreement(entries, [TITLE, *values])
    learn_plurals(entries)
    learn_conditions(entries)
    evidence = Evidence(entries)
    candidates = recurring(entries, evidence, conjunction_of(language))
    sentences = in_order(merge(sorted(candidates, key=lambda one: -one.support)[:_MOST_CANDIDATES], evidence), entries)
    if not (sentences or spares):
        raise TrainingError("no sentence recurs in the texts; give more entries, about 30 at least")
    formats |= dict.fromkeys(values, ONLY_LISTED)
    table: JsonObject = {"format_version": FORMAT_VERSION, "name": name, "locale": locale}
    if fmean(entry.paragraphs[0][0].islower() for entry in entries) > 1 / 2:
        table["capitalise"] = False

    def with_sentences(learned: list[JsonObject]) -> JsonObject:
        chosen = [*learned, *map(dict, spares)]
        used = {
            kind
            for one in style_from_table({"sentences": chosen, "locale": locale}, name).sentences
            for kind in one.types
        }
        parts = {
            "omit": [] if spares else _never_told(entries),
            "formats": {kind: text for kind, text in formats.items() if text and kind in used},
            "values": {kind: wordings for kind, wordings in values.items() if kind in used},
        }
        return table | {key: part for key, part in parts.items() if part} | {"sentences": chosen}

    whole = style_from_table(with_sentences(as_tables(sentences)), name)
    kept = needed(whole, [variants[0].support for variants in sentences], entries)
    return _with_own_names(with_sentences(as_tables([sentences[at] for at in kept if at < len(sentences)])), entries)


def _close_sentences(entries: Sequence[Entry]) -> None:
    """Give the usual stop to an entry's last sentence, where it was forgotten. Some houses never have one."""
    lines = [line for entry in entries for line in entry.lines]
    last = {id(entry.lines[-1]) for entry in entries}
    stops = Counter(line.tokens[-1] for line in lines if line.tokens[-1].strip() == ".")
    for line in lines if stops.total() > len(lines) / 4 else ():
        is_open = slot_type(line.tokens[-1]) or line.tokens[-1][-1].isalnum()
        line.tokens += (stops.most_common(1)[0][0],) if is_open and id(line) in last else ()


def _unify_articles(entries: Sequence[Entry]) -> None:
    """The writer chooses between "a" and "an" itself."""
    for line in (line for entry in entries for line in entry.lines):
        pairs = zip(line.tokens, [*line.tokens[1:], ""], strict=True)
        line.tokens = tuple(
            token[:2] if token in (" an", " An") and slot_type(after) else token for token, after in pairs
        )


def _never_told(entries: Sequence[Entry]) -> list[str]:
    """An answer that never varies may be told by a fixed sentence, so it is left for the editor to decide."""
    told = {kind for entry in entries for kind in entry.values.keys() - entry.untold}
    values = grouped((kind, value.keys[0]) for entry in entries for kind, value in entry.values.items())
    return [
        kind for kind, keys in values.items() if kind not in told and len(keys) > 2 and {*keys} not in ({"yes"}, {"no"})
    ]


def _with_own_names(table: JsonObject, entries: Sequence[Entry]) -> JsonObject:
    """Call each type as the records do, wherever that name can stand in a slot."""
    names = {kind: name for entry in entries for kind, name in entry.names.items() if re.fullmatch(r"[^{}|~\n]+", name)}
    names = {kind: name for kind, name in names.items() if kind != TITLE}

    def renamed(part: Mapping[str, object]) -> JsonObject:
        return {names.get(kind, kind): value for kind, value in part.items()}

    def in_text(text: str) -> str:
        return re.sub(
            r"\{\{|(?<=\{)(~?)([^{}|]+)",
            lambda found: found[1] + names.get(found[2], found[2]) if found[2] else found[0],
            text,
        )

    for sentence in table["sentences"]:
        text = sentence["text"]
        sentence |= {"when": renamed(sentence["when"])} if "when" in sentence else {}
        sentence["text"] = list(map(in_text, text)) if isinstance(text, list) else in_text(text)
    table |= {key: renamed(table[key]) for key in ("formats", "values") if key in table}
    return table | ({"omit": [names.get(kind, kind) for kind in table["omit"]]} if "omit" in table else {})
