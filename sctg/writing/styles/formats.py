"""How a locale writes numbers, money, dates, lists and plurals."""

import re
from collections.abc import Callable, Sequence
from contextlib import suppress
from datetime import date, datetime
from decimal import Decimal
from functools import partial

from babel import Locale
from babel.dates import format_date
from babel.lists import format_list
from babel.numbers import NumberFormatError, format_currency, format_decimal, is_currency, parse_decimal

from sctg.core.errors import RecordError
from sctg.writing.styles.values import Value

Format = Callable[[Value], str]
ONLY_LISTED = "values"
NAMES = ("number", "currency", "date", "list", "lower", ONLY_LISTED)
_FIGURES = re.compile(r"-?[0-9][0-9.,’ ]{0,22}")
_ISO_DATE = re.compile(r"[0-9]{4}-[0-9]{2}-[0-9]{2}(?:[T ]00:00(?::00)?Z?)?")
_PLURAL_CATEGORIES = ("zero", "one", "two", "few", "many", "other")
_MACHINE = Locale("en")


def number_in(text: str, is_number: bool, locale: Locale) -> Decimal | None:
    """A number that is given as text may be in the locale's form, or in the English one."""
    if not _FIGURES.fullmatch(text):
        return None
    if text.isdigit():
        return Decimal(text)
    readings = set()
    for reader in [_MACHINE] if is_number else {_MACHINE, locale}:
        with suppress(NumberFormatError):
            readings.add(parse_decimal(text, reader, strict=True))
    if len(readings) > 1:
        raise RecordError(
            f"{text} could be {min(readings)} or {max(readings):f} in {locale}; write it without separators"
        )
    return next(iter(readings), None)


def _date(text: str, pattern: str, locale: Locale) -> str:
    with suppress(ValueError):
        if _ISO_DATE.fullmatch(text):
            return format_date(datetime.fromisoformat(text).date(), pattern, locale)
    return text


def joined(items: Sequence[str], locale: Locale) -> str:
    return items[0] if len(items) == 1 else format_list(items, locale=locale)


def parts_of(value: Value) -> list[str]:
    """A cell often holds a list as one text."""
    return [part for item in value.items for part in re.split(r"[,;] +|;", item) if part] or list(value.items)


def make_format(name: str, locale: Locale) -> Format:
    """Raise ValueError for a mistake. A value that is no number or no ISO date keeps its exact form."""
    kind, _, detail = (part.strip() for part in name.partition(":"))

    def each(write: Callable[[str], str]) -> Format:
        return lambda value: joined(list(map(write, value.items)), locale)

    def numbers(write: Callable[..., str]) -> Format:
        def one(text: str, is_number: bool) -> str:
            number = number_in(text, is_number, locale)
            return text if number is None else write(number, locale=locale, decimal_quantization=False)

        return lambda value: joined([one(item, value.is_number) for item in value.items], locale)

    if kind == "number" and re.fullmatch(r"[1-9]?", detail):
        return numbers(partial(format_decimal, format=f"#,##0.{'0' * int(detail)}" if detail else None))
    if kind == "currency" and is_currency(detail.upper()):
        return numbers(partial(format_currency, currency=detail.upper()))
    if kind == "date" and _is_date_pattern(detail or "medium", locale):
        return each(partial(_date, pattern=detail or "medium", locale=locale))
    if kind == "list" and detail == "space":
        return lambda value: " ".join(parts_of(value))
    if kind == "list" and detail in ("", "or"):
        return lambda value: format_list(parts_of(value), "or" if detail else "standard", locale)
    if name in ("", "lower", ONLY_LISTED):
        return each(str.lower if name == "lower" else str)
    raise ValueError(f'"{name}" is no format; there are number, currency:GBP, date:long, list, lower and values')


def _is_date_pattern(pattern: str, locale: Locale) -> bool:
    """A width, or a CLDR pattern such as "d MMMM y"."""
    is_known = pattern in ("short", "medium", "long", "full") or re.fullmatch(r"(?:[dMLyE\W]|'[^']*')+", pattern)
    with suppress(KeyError, ValueError):
        return bool(is_known and format_date(date(2000, 1, 2), pattern, locale))
    return False


def plural_categories(locale: Locale) -> list[str]:
    return [name for name in _PLURAL_CATEGORIES if name in locale.plural_form.tags or name == "other"]


def plural_form(value: Value, forms: Sequence[str], locale: Locale) -> str:
    """A list counts its items. Two forms are for one and for any other number, and more follow the locale's rules."""
    number = number_in(value.items[0], value.is_number, locale) if len(value.items) == 1 else None
    category = locale.plural_form(len(parts_of(value)) if number is None else number)
    return forms[category != "one" if len(forms) == 2 else plural_categories(locale).index(category)]
