"""Seeds that are the same in every process."""

import hashlib


def fingerprint(*parts: object) -> str:
    return hashlib.sha256(ascii(parts).encode()).hexdigest()


def derive_seed(*parts: object) -> int:
    return int(fingerprint(*parts)[:15], 16)
