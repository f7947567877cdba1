"""A style file: reading it, and naming its mistakes."""

import tomllib
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from difflib import get_close_matches
from pathlib import Path
from typing import Any, TypeVar

from babel import Locale, UnknownLocaleError

from sctg.core.errors import StyleError
from sctg.core.records import JsonObject
from sctg.core.text import one_line
from sctg.writing.styles.formats import ONLY_LISTED, Format, make_format, plural_categories
from sctg.writing.styles.patterns import TITLE, Pattern, parse_pattern, type_key
from sctg.writing.styles.values import value_key

FORMAT_VERSION = 1
_MOST_BYTES, _MOST_SENTENCES = 1_000_000, 500
_KEYS = ("format_version", "name", "locale", "capitalise", "omit", "formats", "values", "sentences")
_SENTENCE_KEYS = ("text", "paragraph", "opening", "when")
_KINDS = {str: "a string", bool: "true or false", dict: "a table", list: "a list", int: "a whole number"}
Setting = TypeVar("Setting")


@dataclass(frozen=True)
class Sentence:
    """It is used only if each type in `when` has one of the listed values, and it then tells those facts."""

    variants: tuple[Pattern, ...]
    when: Mapping[str, frozenset[str]]
    starts_paragraph: bool = False
    is_opening: bool = False

    @property
    def types(self) -> set[str]:
        return {*self.when, *(slot.type for variant in self.variants for slot in variant.slots)}


@dataclass(frozen=True)
class Style:
    """`only_listed` are the types that can be told only by a wording in `values`."""

    name: str
    locale: Locale
    is_english: bool
    capitalises: bool
    omit: frozenset[str]
    formats: Mapping[str, Format]
    values: Mapping[str, Mapping[str, str]]
    only_listed: frozenset[str]
    sentences: tuple[Sentence, ...]


def suggestion(name: str, known: Collection[str]) -> str:
    return "".join(f"; did you mean {near}?" for near in get_close_matches(name.lower(), known, 1, 0.7))


@contextmanager
def _at(key: str) -> Iterator[None]:
    try:
        yield
    except ValueError as error:
        raise StyleError(f"{key}: {error}") from None


def _typed(value: object, kind: type[Setting]) -> Setting:
    if not isinstance(value, kind):
        raise ValueError(f"it must be {_KINDS[kind]}")
    return value


def _setting(table: JsonObject, key: str, default: Setting, place: str = "") -> Setting:
    with _at(place + key):
        return _typed(table.get(key, default), type(default))


def _listed(value: Any) -> list[Any]:
    return value if isinstance(value, list) else [value]


def _refuse_unknown(table: JsonObject, known: Collection[str], place: str = "") -> None:
    for key in sorted(table.keys() - known):
        advice = "; move it to the top of the file" if key in _KEYS else suggestion(key, known)
        raise StyleError(f"{place}{key}: there is no such key{advice}")


def _sentence(table: object, place: str, locale: Locale) -> Sentence:
    with _at(place):
        table = _typed(table, dict)
    _refuse_unknown(table, _SENTENCE_KEYS, f"{place}.")
    with _at(f"{place}.text"):
        texts = [
            " ".join(filter(None, _typed(text, str).replace("\n", " ").split(" ")))
            for text in _listed(table.get("text", []))
        ]
        if not (texts and all(texts)):
            raise ValueError("it must be a sentence, or a list of sentences")
        variants, categories = tuple(map(parse_pattern, texts)), plural_categories(locale)
        if any(len(slot.forms) not in (0, 2, len(categories)) for variant in variants for slot in variant.slots):
            raise ValueError(f"a plural needs two forms, or one for each of {', '.join(categories)}")
    given = _setting(table, "when", dict[str, object](), f"{place}.")
    when = {type_key(name): frozenset(map(value_key, _listed(values))) for name, values in given.items()}
    return Sentence(variants, when, *(_setting(table, key, False, f"{place}.") for key in ("paragraph", "opening")))


def parse_locale(name: str) -> Locale:
    try:
        return Locale.parse(name.replace("-", "_"))
    except (ValueError, UnknownLocaleError):
        raise StyleError(f'locale: "{name}" is not known; give one such as en_GB or de') from None


def style_from_table(table: JsonObject, default_name: str) -> Style:
    _refuse_unknown(table, _KEYS)
    if _setting(table, "format_version", FORMAT_VERSION) > FORMAT_VERSION:
        raise StyleError(f"format_version: this sctg reads version {FORMAT_VERSION}; upgrade sctg")
    locale, entries = parse_locale(_setting(table, "locale", "en")), _setting(table, "sentences", list[object]())
    if not 0 < len(entries) <= _MOST_SENTENCES:
        raise StyleError(f"sentences: there must be from 1 to {_MOST_SENTENCES} [[sentences]] tables")
    sentences = tuple(_sentence(entry, f"sentences[{at}]", locale) for at, entry in enumerate(entries))
    used = {kind for sentence in sentences for kind in sentence.types}
    with _at("omit"):
        omit = frozenset(type_key(_typed(name, str)) for name in _listed(table.get("omit", [])))
        if clashes := sorted(omit & used - {TITLE}):
            raise ValueError(f"{clashes[0]} is never to be told, but a sentence has it")

    def slot_for(name: str) -> str:
        """A setting that no slot uses is harmless, unless one of the two is misspelt."""
        if type_key(name) not in used | omit and (near := suggestion(type_key(name), used)):
            raise ValueError(f"no sentence has {{{name}}}{near}")
        return type_key(name)

    formats, values, only_listed = {}, {}, set()
    for name, text in _setting(table, "formats", dict[str, object]()).items():
        with _at(f"formats.{name}"):
            formats[slot_for(name)] = make_format(_typed(text, str), locale)
            only_listed |= {type_key(name)} if text == ONLY_LISTED else set()
    for name, wordings in _setting(table, "values", dict[str, object]()).items():
        with _at(f"values.{name}"):
            pairs = _typed(wordings, dict).items()
            values[slot_for(name)] = {value_key(value): one_line(_typed(text, str)) for value, text in pairs}
    name, is_english = _setting(table, "name", default_name), "locale" in table and locale.language == "en"
    capitalises = _setting(table, "capitalise", True)
    return Style(name, locale, is_english, capitalises, omit, formats, values, frozenset(only_listed), sentences)


def load_style(path: str) -> Style:
    with open(path, "rb") as file:
        content = file.read(_MOST_BYTES + 1)
    try:
        if len(content) > _MOST_BYTES:
            raise StyleError(f"a style may have {_MOST_BYTES} bytes")
        return style_from_table(tomllib.loads(content.decode("utf-8-sig")), Path(path).stem)
    except (tomllib.TOMLDecodeError, UnicodeDecodeError) as error:
        raise StyleError(f"{path}: not TOML in UTF-8: {error}") from None
    except StyleError as error:
        raise StyleError(f"{path}: {error}") from None
