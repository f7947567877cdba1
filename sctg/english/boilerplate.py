"""What a scraped page holds besides its text: comments, advertising, datelines, agencies and bylines.

The last three are removed only from the edges of an article, and are left where in doubt.
"""

import regex

COMMENTS = regex.compile(
    r"""\b(?:leave|post|add)[ ]a[ ](?:comment|reply)[ ]*(?:below|here|[.:!]?[ ]*$)
    | \bin[ ]the[ ]comments?[ ](?:section[ ])?below\b | \b(?:log|sign)[ ]in[ ]to[ ](?:comment|reply)\b
    | ^[ \t]*(?:\d+[ ]comments?|(?:reader[ ])?comments?[ ]*(?:\(\d+\)|:.*)?|reply|report[ ]abuse)[ \t\r]*$
    | ^[ \t]*(?:posted|comment)[ ]by\b | \blike[ ][·•|][ ]reply\b""",
    regex.IGNORECASE | regex.MULTILINE | regex.VERBOSE,
)
IRRELEVANT = regex.compile(
    r"""https?:// | \bwww\. | \b\w++\.com\b
    | \b(?:advertisement|sponsored|subscribe|newsletter|coupon|promo[ ]code)\b
    | \b(?:click[ ]here|buy[ ]now|follow[ ](?:me|us)[ ]on|(?:my|our)[ ](?:blog|website|channel|cookbook))\b
    | \b(?:(?:five|four|[45])[ ]stars|rate[ ]this[ ]recipe)\b
    | \b(?:thanks?[ ](?:you[ ])?for[ ](?:sharing|posting|the[ ]recipe))\b
    | \b(?:I|we|my[ ]\w+)[ ](?:just[ ]|really[ ]|all[ ])?(?:love[sd]?|hated|tried|made)[ ](?:this|these)\b""",
    regex.IGNORECASE | regex.VERBOSE,
)
_AGENCIES = (
    "AP|AFP|Reuters|Xinhua|CNN|CNNMoney|UPI|PTI|IANS|ANI|dpa|Bloomberg|Associated Press|Kyodo|TASS|Yonhap|NPR|BBC"
)
_DASH = r"(?:\s*[–—]\s*|\s*--\s*|\s+-\s+)"
_CITY = r"\p{Lu}[\p{Lu}.'’/-]{2,24}(?: \p{Lu}[\p{Lu}.'’/-]{1,24}){0,3}"
_PLACE = rf"{_CITY}(?:, \p{{Lu}}[\w.]{{1,14}}(?: \w[\w.]{{0,14}}){{0,2}}){{0,2}}"
_OUTLET = r"\(\p{Lu}[\w.&/]{1,20}(?: \p{Lu}[\w.&/]{0,20}){0,3}\)"
_SENTENCE_OPENS = r"""(?=[\p{Lu}\d"“'‘])"""
# "NASA — America's space agency — said" has a second dash, and is no dateline.
_NO_SECOND_DASH = r"(?![^.?!\n–—]{0,80}(?:[–—]|--| - ))"
_DATELINE = (
    rf"(?:(?:{_PLACE} *)?(?:{_OUTLET}{_DASH}|\((?:{_AGENCIES})\) *)|{_PLACE}{_DASH}{_NO_SECOND_DASH}){_SENTENCE_OPENS}"
)
_OPENING_DATELINE = regex.compile(rf"\A\s*{_DATELINE}")
_ANY_DATELINE = regex.compile(rf"""(?:^|(?<=[.?!]["”’]? {{1,3}})){_DATELINE}""", regex.MULTILINE)
_CLOSING_AGENCY = regex.compile(rf"""(?<=[.?!]["”’]?)\s+(?:\((?:{_AGENCIES})\)|[–—-]+ ?(?:{_AGENCIES}))\s*\Z""")

_NAME = r"\p{Lu}[\w.'’-]{0,24}(?: +(?:(?:van|von|de|del|der|al|bin|da) )?\p{Lu}[\w.'’-]{0,24}){1,3}"
_NAMES = rf"{_NAME}(?:(?:,? and|,| &) {_NAME}){{0,8}}"
_BYLINE = regex.compile(
    rf"\A\s*(?:By|BY|Written by):? +{_NAMES}(?: *[,|] *\p{{Lu}}[\w.'’ ]{{0,40}})?(?<![.?!]) *\r?\n\s*{_SENTENCE_OPENS}"
)
_HELPED = rf"{_NAMES}(?: in [\w ]{{1,30}})? contributed (?:reporting(?: from [\w ,]{{1,60}})?|to this (?:report|story))"
_CLOSING_CREDITS = regex.compile(
    rf"""(?<=[.?!)]["”’]?)\s+(?:
        \((?:Additional[ ]reporting|Reporting|Writing|Editing)(?:[ ]and[ ]\w+)?[ ]by[ ][^()]{{1,400}}\)
        | (?-x:{_HELPED})\.?
    )\s*\Z""",
    regex.VERBOSE,
)


def count_datelines(text: str) -> int:
    return len(_ANY_DATELINE.findall(text))


def title_without_source(title: str, publication: str) -> str:
    names = [*([regex.escape(publication.removeprefix("The "))] if publication.strip() else []), _AGENCIES]
    return regex.sub(rf"(?<=\S)\s+[-–—|]\s+(?:The )?(?:{'|'.join(names)})\s*$", "", title)


def without_source(text: str) -> str:
    """A byline may stand before the dateline."""
    byline = _BYLINE.match(text)
    start = byline.end() if byline else 0
    return text[:start] + _CLOSING_AGENCY.sub("", _OPENING_DATELINE.sub("", text[start:]))


def without_bylines(text: str, author: str = "") -> str:
    """With the `author`'s name, a byline is known even where it runs on into the first sentence."""
    text = _BYLINE.sub("", text)
    if author.strip():
        named = rf"\A\s*(?i:By:? +{regex.escape(author.strip())})(?:{_DASH}|[\s|]+){_SENTENCE_OPENS}"
        text = regex.sub(named, "", text)
    while credit := _CLOSING_CREDITS.search(text):
        text = text[: credit.start()]
    return text


def without_agency_credit(sentence: str) -> str:
    """A generator learns datelines from real articles, and garbles them. No agency should be credited with its text."""
    return regex.sub(rf"\A.{{0,50}}\((?:{_AGENCIES})\){_DASH}", "", sentence)
