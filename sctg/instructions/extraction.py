"""From a model's raw continuation to exactly one whole unit."""

import re
from collections.abc import Iterator

from sctg.core.schema import Schema
from sctg.core.text import one_line
from sctg.english.boilerplate import without_agency_credit
from sctg.english.language import CHATTER, MUSING, REFUSAL
from sctg.english.quotes import balance_quotes
from sctg.english.splitting import is_whole_sentence, split_sentences
from sctg.instructions.document import markup_pattern
from sctg.instructions.inline import PLAN
from sctg.instructions.paper import PHRASES
from sctg.runtime.replies import without_thinking

_DECORATION = r"[\s#>*•:;,]|[.-](?!\d)|\d{1,2}[.)]\s|\[[^\]]{0,40}\]"


class Extractor:
    """A trained model ends its unit with the line. An untrained one may first write a heading or a greeting."""

    def __init__(self, schema: Schema, unit: str, first_line_only: bool) -> None:
        self._unit, self._first_line_only = unit, first_line_only
        markup = markup_pattern(schema).pattern
        labels = "|".join(re.escape(role.label) for role in schema.roles)
        headings = rf"(?:{labels}|{re.escape(schema.document)}|(?:next )?(?:sentence|paragraph)|title):"
        prompts = "|".join(map(re.escape, (*PHRASES, f"next {unit}", *(role.definition for role in schema.roles))))
        self._lead_in = re.compile(rf"^(?:{markup}|{headings}|{_DECORATION})+", re.IGNORECASE)
        self._leak = re.compile(rf"(?i){markup}|{prompts}|^{PLAN}|{CHATTER}|{headings}|\[(?:{labels})|\ufffd")

    def finished(self, raw: str) -> bool:
        """Whether more tokens could no longer change the unit."""
        *ended, last = without_thinking(raw).lstrip().split("\n")
        if ended and (self._first_line_only or self.unit("\n".join(ended))):
            return True
        # The last word may be half written, and "U.S. A" reads differently from "U.S. Army".
        settled = last.rpartition(" ")[0]
        return self._unit == "sentence" and len(split_sentences(self._lead_in.sub("", settled))) > 1

    def unit(self, raw: str) -> str | None:
        """Return the first whole unit, or None if the continuation holds none."""
        for line in self._lines(raw):
            sentences = split_sentences(line)[: 1 if self._unit == "sentence" else None]
            while sentences and not is_whole_sentence(sentences[-1]):
                sentences.pop()
            text = balance_quotes(" ".join(sentences))
            if text and not self._leak.search(text):
                return text
        return None

    def closed_by_force(self, raw: str) -> str | None:
        """The last resort for a model that will not end a sentence: keep its whole clauses and add the stop."""
        for line in self._lines(raw):
            text = next(iter(split_sentences(one_line(self._leak.sub(" ", line)))), "")
            clauses = re.sub(r"[,;:]\s[^,;:]*$", "", text)
            closed = balance_quotes(re.sub(r"\W+$", "", clauses) + ".")
            if re.search(r"[^\W\d_]", closed) and len(split_sentences(closed)) == 1 and not self._leak.search(closed):
                return closed
        return None

    def _lines(self, raw: str) -> Iterator[str]:
        answer = without_thinking(raw).strip()
        lines = [] if re.match(f"{REFUSAL}|{MUSING}", answer, re.IGNORECASE) else answer.split("\n")
        for line in lines[: 1 if self._first_line_only else None]:
            yield self._lead_in.sub("", without_agency_credit(one_line(line).replace("**", "")))
