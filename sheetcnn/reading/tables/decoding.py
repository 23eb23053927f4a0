"""Bytes become text."""

from collections.abc import Sequence
from contextlib import suppress
from typing import NamedTuple

WESTERN = ("cp1252", "utf-16", "utf-16-le", "utf-16-be")


class Reading(NamedTuple):
    text: str
    encoding: str
    confidence: float = 1


def readings(data: bytes, encodings: Sequence[str] = WESTERN) -> list[Reading]:
    """Valid UTF-8 is UTF-8. Other bytes are read in each encoding that fits, likeliest first."""
    if utf_8 := read_as(data, "utf-8"):
        return [utf_8]
    import chardet  # it takes a tenth of a second to load

    guesses = chardet.detect_all(
        data, ignore_threshold=True, include_encodings=encodings, compat_names=False
    )
    confidences = {guess["encoding"]: guess["confidence"] for guess in guesses}
    confidences.setdefault(encodings[0], 0)
    found = (read_as(data, name, sure) for name, sure in confidences.items() if name)
    return [reading for reading in found if reading]


def read_as(data: bytes, encoding: str, confidence: float = 1) -> Reading | None:
    """The bytes as text, or None if they are not text in that encoding."""
    with suppress(UnicodeError):
        text = data.decode(encoding).removeprefix("\ufeff")
        if "\0" not in text:
            return Reading(text, encoding, confidence)
    return None
