"""Where a unit stands in its document, whatever the document's length."""


def position_bin(index: int, length: int, bins: int) -> int:
    return bins // 2 if length == 1 else min(bins - 1, index * bins // (length - 1))
