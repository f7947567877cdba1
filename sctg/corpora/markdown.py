"""The words of a Markdown file, without its marks."""

import re
from collections.abc import Iterator
from html.parser import HTMLParser

from markdown_it import MarkdownIt
from mdit_py_plugins.footnote import footnote_plugin
from mdit_py_plugins.tasklists import tasklists_plugin

# An indented paragraph is far more often prose than code.
_PARSER = MarkdownIt().enable(["table", "strikethrough"]).disable("code").use(tasklists_plugin)
_PARSER.use(footnote_plugin, inline=False, move_to_end=False, always_match_refs=True)
for _mark in ("footnote_ref", "footnote_reference_open", "footnote_reference_close"):
    _PARSER.add_render_rule(_mark, lambda *_: "")
# People type a space in an image's path, which Markdown does not allow.
_IMAGE = re.compile(r"!\[[^\[\]]*\]\([^()\n]*\)")
_SURE_SIGNS = {"heading_open", "fence", "table_open", "image", "link_open", "strong_open", "footnote_ref"}
_BLOCK = re.compile(r"h[1-6]|p|li|tr|pre|div|blockquote|figcaption|summary|d[dt]")
_UNREAD = ("script", "style", "s", "del")


class _Paragraphs(HTMLParser):
    """Reading the rendered page treats Markdown and the HTML inside it alike."""

    def __init__(self, html: str) -> None:
        super().__init__()
        self.blocks: list[tuple[str, list[str]]] = [("p", [])]
        self._hidden_by, self._tags = "", {"br", "hr", "wbr", *re.findall(r"</(\w+)", html.lower())}
        self.feed(html)
        self.close()

    def handle_starttag(self, tag: str, attrs: object) -> None:
        if _BLOCK.fullmatch(tag):
            self.blocks.append((tag, []))
        elif tag in _UNREAD:
            self._hidden_by = tag
        elif tag in ("br", "td", "th") and any(map(str.strip, self.blocks[-1][1])):
            self.handle_data("\n" if tag == "br" else "; ")
        elif not attrs and tag not in self._tags:  # A placeholder, such as <name>.
            self.handle_data(self.get_starttag_text() or "")

    def handle_endtag(self, tag: str) -> None:
        if _BLOCK.fullmatch(tag):
            self.blocks.append(("p", []))
        if tag in (self._hidden_by, "p"):
            self._hidden_by = ""

    def handle_data(self, data: str) -> None:
        if not self._hidden_by and (data != "\n" or self.blocks[-1][0] != "tr"):
            self.blocks[-1][1].append(data)


def is_markdown(text: str) -> bool:
    text = _IMAGE.sub("![]()", text)
    return any(token.type in _SURE_SIGNS for block in _PARSER.parse(text) for token in [block, *(block.children or ())])


def paragraphs(markdown: str) -> Iterator[tuple[str, str]]:
    """Yield the HTML tag and the text of each paragraph, heading, list item and table row."""
    # As marks, these would change numbers: 2*3*4 would become 234, and "1841. It shut" an item of a list.
    markdown = re.sub(r"(?m)(?<=\d)\*(?=\d)|(?<=^\d{4})\.", "\uffff\\g<0>", _IMAGE.sub("", markdown))
    html = _PARSER.render(markdown.replace("\uffff*", "\ufffe")).replace("\ufffe", "*").replace("\uffff", "")
    for tag, parts in _Paragraphs(html).blocks:
        lines = (re.sub(" +", " ", line).strip() for line in "".join(parts).split("\n"))
        if text := "\n".join(filter(None, lines)):
            yield tag, text
