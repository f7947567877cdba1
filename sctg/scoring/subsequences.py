"""ROUGE-Lsum's matches, as the rouge-score package finds them, but with a bit where it has a table's cell."""

from collections import Counter, defaultdict
from collections.abc import Sequence


def summary_hits(reference: Sequence[list[str]], candidate: Sequence[list[str]]) -> int:
    """Count the reference's words that lie on a longest common subsequence of their sentence and a candidate one.

    It is Hyyrö's bit-parallel LCS over all the candidate's sentences at once. A clear bit between two stops the carry.
    """
    places: dict[str, int] = defaultdict(int)
    size = gaps = 0
    for sentence in candidate:
        for place, word in enumerate(sentence, size):
            places[word] |= 1 << place
        size += len(sentence) + 1
        gaps |= 1 << (size - 1)
    full = (1 << size) - 1
    words, hits = full ^ gaps, Counter[str]()
    for sentence in reference:
        row, rows = words, []
        for word in filter(places.__contains__, sentence):
            matched = row & places[word]
            total = row + matched
            # A carry leaves each place at which this word makes the subsequence longer.
            rows.append((word, (total ^ row ^ matched) >> 1 | places[word]))
            row = (total | row ^ matched) & words
        # Trace back from the end of every sentence. A cursor that takes a word moves to before its nearest match.
        cursors = gaps >> 1
        for word, taking in reversed(rows):
            if moving := cursors & taking:
                hits[word] += 1
                cursors ^= moving
                clear, step = full ^ places[word], 1
                while further := (moving & clear) >> step:
                    moving, clear, step = moving | further, clear & clear << step, 2 * step
                cursors |= (moving & places[word]) >> 1
    return sum(min(count, places[word].bit_count()) for word, count in hits.items())
