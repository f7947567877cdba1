"""Guess the locale of some entries."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence

from babel import Locale

from sctg.english.words import FUNCTION_WORDS
from sctg.writing.styles.learning.entries import Entry
from sctg.writing.styles.learning.spans import formats_found

_LOCALES = """en_GB en_US de_DE fr_FR es_ES it_IT pt_PT pt_BR nl_NL sv_SE da_DK nb_NO fi_FI pl_PL cs_CZ sk_SK hu_HU
ro_RO hr_HR sl_SI el_GR tr_TR ru_RU uk_UA bg_BG ca_ES cy_GB is_IS et_EE lv_LV lt_LT id_ID vi_VN de_CH en_IN""".split()
_SAMPLE, _FINALISTS = 60, 5
_ENGLISH_SHARE = 0.2


def conjunction_of(locale: Locale) -> list[str]:
    return _words([locale.list_patterns["standard"].get("2", "")])


def _words(texts: Iterable[str]) -> list[str]:
    return re.findall(r"[^\W\d_]+", " ".join(texts).lower())


def _trigrams(words: Iterable[str]) -> list[str]:
    return [f" {word} "[at : at + 3] for word in words for at in range(len(word))]


def guess_locale(entries: Sequence[Entry]) -> str:
    """Of the locales whose words look most like the texts', take the one whose formats are found most often."""
    words = []
    for entry in entries[:_SAMPLE]:
        given = set(_words(item for value in entry.values.values() for item in value.items))
        words += [word for word in _words(entry.paragraphs) if word not in given]
    counts, trigrams = Counter(words), Counter(_trigrams(words))

    def likeness(name: str) -> int:
        locale = Locale.parse(name)
        known = set(
            _trigrams(_words([*locale.languages.values(), *locale.territories.values(), *locale.currencies.values()]))
        )
        return sum(trigrams[one] for one in known) + 3 * sum(counts[word] for word in conjunction_of(locale))

    if sum(counts[word] for word in FUNCTION_WORDS) > _ENGLISH_SHARE * len(words):
        finalists = [name for name in _LOCALES if name.startswith("en")]
    else:
        finalists = sorted(_LOCALES, key=likeness, reverse=True)[:_FINALISTS]
    return max(finalists, key=lambda name: formats_found(entries, Locale.parse(name)))
