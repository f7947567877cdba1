"""The filters and clean-ups of the paper's appendix A.6. It names them, and the patterns are ours."""

import hashlib
from collections import Counter
from collections.abc import Callable, Collection, Iterator
from typing import cast

import regex

from sctg.core.errors import Dropped, RecordError
from sctg.core.records import DEFAULT_FIELDS, Fields, Record, string_at
from sctg.corpora.duplicates import plain_words
from sctg.english.boilerplate import (
    COMMENTS,
    IRRELEVANT,
    count_datelines,
    title_without_source,
    without_bylines,
    without_source,
)

_WORDS = {"news": (100, 800), "recipe": (50, 300)}
_MOST_REPORTS = 2
_SPECIAL = regex.compile(r"[@\[+]")
# ©, ® and ™ are pictographs too, but belong to names. A keycap's digit stays.
_PICTURE = r"(?:\p{Emoji_Presentation}|(?![©®™])\p{ExtPict}\uFE0F|(?=[\u2600-\U0001FAFF])\p{ExtPict})"
_EMOJI = regex.compile(rf"(?<! ) *+(?:(?={_PICTURE})\X *)+")
_KEYCAP = regex.compile(r"\uFE0F?\u20E3")


def without_emoji(text: str) -> str:
    def gap(found: regex.Match[str]) -> str:
        """Words and numbers on either side must not run together."""
        before, after = text[found.start() - 1 : found.start()], text[found.end() : found.end() + 2]
        return " " if before.strip() and regex.match(r"[^\s.,;:!?)”]|[.,]\d", after) else ""

    text = regex.sub(rf"{_KEYCAP.pattern}(?=\w|[.,]\d)", " ", text)
    return _KEYCAP.sub("", _EMOJI.sub(gap, text))


def without_extra_space(text: str) -> str:
    """A lone no-break space stays, since it may group the digits of a number."""
    lines = (regex.sub(r"\s{2,}|\t", " ", line.strip()) for line in text.splitlines())
    return regex.sub(r"\n{3,}", "\n\n", "\n".join(lines)).strip()


class Cleaner:
    """`off` names the rules to leave out. `counts` has how many records each rule dropped or changed.

    A record is a recipe if `kind` or its `schema` says so, or else if it has `ingredients`.
    """

    def __init__(
        self,
        off: Collection[str] = (),
        kind: str | None = None,
        min_words: int | None = None,
        max_words: int | None = None,
        fields: Fields = DEFAULT_FIELDS,
    ) -> None:
        self._off, self._kind, self._limits, self._fields = off, kind, (min_words, max_words), fields
        self._seen: set[bytes] = set()
        self.counts: Counter[str] = Counter()

    def clean(self, record: Record) -> Record:
        """Raise `Dropped` for a record that a filter refuses."""
        fields = self._fields
        kind = self._kind or record.get("schema") or ("recipe" if record.get("ingredients") else "news")
        if kind not in list(_WORDS):
            raise RecordError(f"there are no rules for the schema {kind!r}; give --schema news or --schema recipe")
        original = fields.text(record)
        cleaned, changed_by = record, list[str]()
        for rule, change in self._changes(record) if kind == "news" else ():
            if rule not in self._off and (updated := cleaned | change(cleaned)) != cleaned:
                cleaned, changed_by = updated, [*changed_by, rule]
        text = fields.text(cleaned)
        for rule, reason in self._faults(kind, original, text):
            if rule not in self._off:
                self.counts[rule] += 1
                raise Dropped(f"{rule}: {reason}")
        if text != original and record.get("units"):
            raise RecordError('its "units" would no longer match its text; run sctg-clean before sctg-segment')
        self.counts.update(["kept", *changed_by])
        return cleaned

    def _changes(self, record: Record) -> Iterator[tuple[str, Callable[[Record], Record]]]:
        fields = self._fields
        title_keys = list(filter(record.get, [fields.title_key] if fields.title_key else ["title", "headline"]))
        credits = record.get("author"), record.get("publication")
        author, publication = (value if isinstance(value, str) else "" for value in credits)

        def on(text: Callable[[str], str], title: Callable[[str], str]) -> Callable[[Record], Record]:
            changes = {fields.text_key: text} | dict.fromkeys(title_keys, title)
            return lambda one: cast(Record, {key: change(string_at(one, key)) for key, change in changes.items()})

        yield "emoji", on(without_emoji, without_emoji)
        yield "spaces", on(without_extra_space, without_extra_space)
        yield "bylines", on(lambda text: without_bylines(text, author), str)
        yield "source", on(without_source, lambda title: title_without_source(title, publication))

    def _faults(self, kind: str, original: str, text: str) -> Iterator[tuple[str, str]]:
        if kind == "news" and (found := _SPECIAL.search(original)):
            yield "characters", f'it has "{found[0]}"'
        words, limits = len(text.split()), zip(self._limits, _WORDS[kind], strict=True)
        fewest, most = (usual if given is None else given for given, usual in limits)
        if not fewest <= words <= most:
            yield "length", f"it has {words} words, not {fewest} to {most}"
        if found := COMMENTS.search(original) or (IRRELEVANT.search(original) if kind == "recipe" else None):
            yield "comments" if kind == "news" else "irrelevant", f'it has "{found[0].strip()[:60]}"'
        if kind == "news" and (reports := count_datelines(original)) > _MOST_REPORTS:
            yield "reports", f"it has {reports} datelines"
        if kind == "recipe" and "duplicates" not in self._off:
            digest = hashlib.blake2b(" ".join(plain_words(text)).encode(), digest_size=12).digest()
            if digest in self._seen:
                yield "duplicates", "an earlier recipe has the same steps"
            self._seen.add(digest)
