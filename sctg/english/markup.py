"""What Markdown and a draft's notes say about where sentences end."""

import re

# Emphasis, a link or an HTML element may close after the stop.
CLOSING = r"\]\([^()\s]{0,300}\)|</\w{1,10}>|[*_`~]"
NOTE = r"""[ ]?\[(?:\^[^\]\s]{1,40}|\d{1,3}(?:[,–-][ ]?\d{1,3})*)\](?![:(]) | \^?\[[^\[\]]{1,300}\](?!\()
    | <sup>.{1,80}?</sup> | [ ]?<!--.{0,300}?--> | \\(?:cite|footnote)\w*\{[^{}]{1,300}\} | [⁰¹²³⁴-⁹†‡]"""

# Each is one unit: fenced code, a heading, a table's row, a picture, a rule, and a line that gives a link's address.
_BLOCK = re.compile(
    r"""^[ \t>]*+(?: (?P<fence>```|~~~).*\n(?:(?![ \t]*(?P=fence)).*\n)*+.+ | \#{1,6}[ \t].* | \|.*\|
        | !\[[^\n\]]*\]\(.*\) | \[[^\n\]^]+\]:[ ]\S+ | (?:\S.*\n)?(?:={3,}|-{3,}) | [*_]{3,} | ```\w* )[ \t\r]*$""",
    re.MULTILINE | re.VERBOSE,
)
# A unit ends after each: a bold line used as a heading, and the line before a quotation or a note's text.
_LEAD_IN = re.compile(
    r"\A(\*\*|__)[^\n*_]+\1:?[ \t\r]*\n(?=\W*[A-Z])|^[^>\n].*\n(?=> )|\n(?=\[\^[^\]\s]+\]:)", re.MULTILINE
)
# No sentence ends inside code, a comment, a link, a note, or square brackets in mid-sentence.
_INLINE = re.compile(
    r"""(?<!`)`[^`'\n]{1,300}`(?!`) | (?<=<!)--.{0,300}?--> | \\footnote\{[^{}]{1,300}\}
    | \[(?![.…])(?: (?<=[.^]\[) | (?<=[a-z,][ ]\[) | (?=[^\[\]]{1,300}\]\() )[^\[\]]{1,300}?(?=[.!?]*\])""",
    re.VERBOSE,
)
# What LaTeX prints for a reference that it cannot find.
_LOST_REFERENCE = re.compile(r"(?<=\.[\s~])\?\?(?!\?)|(?<=[\s~(])\?\?(?=[.,;)]|\s[a-z])")
_NO_STOPS = str.maketrans(".!?…。！？•", "x" * 8)


def block_ends(paragraph: str) -> set[int]:
    if "\n" not in paragraph:
        return set()
    edges = {edge for block in _BLOCK.finditer(paragraph) for edge in block.span()}
    return edges | {lead.end() for lead in _LEAD_IN.finditer(_BLOCK.sub(_blank, paragraph))}


def _blank(block: re.Match[str]) -> str:
    return " " * len(block[0])


def prose_of(paragraph: str) -> str:
    """Return a text of the same length, without the blocks, and without the marks that can end no sentence."""
    prose = _INLINE.sub(lambda span: span[0].translate(_NO_STOPS), _BLOCK.sub(_blank, paragraph))
    return _LOST_REFERENCE.sub("00", prose) if "??" in prose else prose
