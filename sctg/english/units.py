"""Units of measure and currencies: how they are spelled, and how one converts to another. Pint knows the units."""

import re
from contextlib import suppress
from functools import cache, lru_cache
from typing import TYPE_CHECKING, Any

from sctg.english.words import FUNCTION_WORDS, is_common, word_set

if TYPE_CHECKING:
    import pint

# The pound is money and weight alike, since the word cannot tell.
_CURRENCIES = {"£": "pound", "$": "dollar", "€": "euro", "¥": "yen", "₹": "rupee"}
_CODES = dict(zip("gbp usd eur jpy inr".split(), _CURRENCIES.values(), strict=True))
_MONEY = _CURRENCIES | _CODES | {name + ending: name for name in _CURRENCIES.values() for ending in ("", "s")}
# What people write, where Pint has another word or another meaning. The long, short and metric tons are taken as one.
_COLLOQUIAL = {"kilo": "kg", "ton": "tonne", "per cent": "%", "pct": "%", "sec": "s", "mins": "min", "hrs": "hr"}
_COLLOQUIAL |= {"yr": "year", "yrs": "year", "lbs": "lb", "sqft": "ft**2", "sqm": "m**2", "kmh": "kph"}
_PREFIXES = ("nano", "micro", "milli", "centi", "deci", "kilo", "mega", "giga", "tera")
_METRIC = word_set("meter gram liter second watt watt_hour joule calorie volt ampere ampere_hour hertz pascal byte")
# Pint has these too, but after a number they are nearly always something else.
_OTHER_WORDS = word_set(
    """am pm us point hand line link chain rod bag shot drop league count turn cycle circle revolution particle molecule
    degree deg unit dot pixel century millennium decade shake fifth mil no so up barn candela denier gill grade grain
    gravity gray mole quad quarter strain bit atmosphere furlong"""
)
_POWERS = {"square": 2, "sq": 2, "cubic": 3, "cu": 3, "²": 2, "³": 3, "2": 2, "3": 3}
_WORD = r"[A-Za-zµμ]+"
_TEMPERATURE = re.compile(r"(?:[°º] ?|degrees? )([CF])(?:elsius|ahrenheit)?\b|(c)elsius|(f)ahrenheit", re.IGNORECASE)
_UNIT = re.compile(
    rf"(?:(?P<before>square|sq|cubic|cu)\.? )?(?P<name>(?i:per cent)|%|[£$€¥₹](?!\d)|{_WORD})"
    r"(?P<after>[²³]|(?<=m)[23])?(?P<rate>(?:/| per | an )(?P<per>h|hr|hour|s|second)\b)?(?![\w$£€])"
)


@cache
def _registry() -> "pint.UnitRegistry[Any]":
    import pint  # It takes half a second.

    return pint.UnitRegistry()


@lru_cache(maxsize=2**14)
def unit_named(word: str) -> str:
    """Return the usual name of the unit, or nothing. "mW" is not "MW", but "KG" is "kg"."""
    lower = word.lower()
    if lower in _MONEY:
        return _MONEY[lower]
    if lower in FUNCTION_WORDS or {lower, lower.removesuffix("s")} & _OTHER_WORDS:
        return ""
    if known := _COLLOQUIAL.get(lower) or (len(lower) > 3 and _COLLOQUIAL.get(lower.removesuffix("s"))):
        return str(_registry().parse_units(known))
    spellings = dict.fromkeys((word, lower)) if len(word) > 1 else [word]
    readings = (reading for spelling in spellings for reading in _registry().parse_unit_name(spelling))
    return next((prefix + name for prefix, name, _ in readings if _is_likely(word, prefix, name)), "")


def _is_likely(word: str, prefix: str, name: str) -> bool:
    """Pint would read "camp" as a centiampere, "cats" as centiatmospheres and "c" as the speed of light."""
    lower = word.lower()
    if name in _OTHER_WORDS or (prefix and (name not in _METRIC or prefix not in _PREFIXES)):
        return False
    if len(word) > 2 and is_common(lower):
        return (
            lower[:4] in prefix + name or lower[:3] == name[:3] or lower == "feet" or lower.startswith(("metr", "litr"))
        )
    if name in _METRIC:
        return name != "byte" or prefix in ("", *_PREFIXES[-4:])
    return len(word) > 2 or word in ("%", "h", "t", "dB") or (len(word) == 2 and word.islower() and word != "th")


def unit_at(text: str, start: int) -> tuple[str, int]:
    """Return the unit that stands right after a number, and where it ends. With none, that is `start`."""
    at = start + text.startswith((" ", "-"), start)
    if found := _TEMPERATURE.match(text, at):
        return {"c": "degree_Celsius", "f": "degree_Fahrenheit"}[found[found.lastindex or 1].lower()], found.end()
    if not (found := _UNIT.match(text, at)) or not (name := unit_named(found["name"])):
        return "", start
    if name in _MONEY.values() or name == "percent":
        return name, found.end("name")
    power = _POWERS.get(found["before"] or found["after"], 1)
    if power == 1 and not found["rate"]:
        return name, found.end()
    compound = f"{name} ** {power}" + (f" / {unit_named(found['per'])}" if found["rate"] else "")
    return str(_registry().parse_units(compound)), found.end()


@lru_cache(maxsize=2**12)
def in_base_units(value: float, unit: str) -> tuple[str, float]:
    """Return what the unit measures, and the value in SI units. A currency or a share converts to nothing else."""
    if unit and unit not in ("percent", "dollar", "euro", "yen", "rupee"):
        with suppress(TypeError, AttributeError, OverflowError):
            quantity = _registry().Quantity(value, unit).to_base_units()
            return str(quantity.units) or unit, float(quantity.magnitude)
    return unit, value


def leading_unit(unit: str) -> str:
    """The mile of miles an hour, and the foot of square feet."""
    return re.split(" |_per_", unit.removeprefix("cubic_").removeprefix("square_"))[0]


def units_in(text: str) -> set[str]:
    """Return each unit that some word of the text might stand for."""
    words = re.findall(rf"[°º][CFcf]\b|{_WORD}|[£$€¥₹%]", text)
    return {leading_unit(unit_at(word, 0)[0]) for word in words} - {""}
