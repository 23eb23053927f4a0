"""Numbers as people type them."""

import math
import re

from sheetcnn.errors import SheetcnnError

# Dashes that word processors put for a minus, and invisible characters that pasting brings.
TIDY = str.maketrans(
    {**dict.fromkeys("−–—‐‑‒－", "-"), "⁄": "/", "\u200b": None, "\ufeff": None, "\u200e": None}
)
VULGAR = {"½": "1/2", "⅓": "1/3", "⅔": "2/3", "¼": "1/4", "¾": "3/4", "⅛": "1/8", "⅑": "1/9"}
DECIMAL = r"(?:\d+(?:[.,]\d*)?|[.,]\d+)(?:[eE][-+]?\d{1,3})?"
NUMBER = re.compile(rf"([-+]?{DECIMAL})(?:\s*/\s*({DECIMAL}))?")
THOUSANDS = re.compile(r"[-+−]?[1-9]\d{0,2}[.,]\d{3}")
LARGEST = 1e15  # a spreadsheet keeps 15 digits


def to_number(text: str) -> float | None:
    """The value of a whole number, a decimal with a point or a comma, or a fraction; or None."""
    if text.isdecimal():
        return float(text)
    text = text.translate(TIDY).strip().removeprefix("'")  # a spreadsheet's mark for text
    if text[-1:] in VULGAR and text[:-1] in ("", "-", "+"):
        text = text[:-1] + VULGAR[text[-1]]
    match = NUMBER.fullmatch(text)
    if not match:
        return None
    top, bottom = (float(part.replace(",", ".")) for part in match.groups("1"))
    return top / bottom + 0.0 if bottom and math.isfinite(top / bottom) else None  # never −0


def parse_number(text: str) -> float:
    """One finite number, such as -2, 0.5, 0,5 or 1/9."""
    value = to_number(text)
    if value is None or abs(value) >= LARGEST:
        raise SheetcnnError(f"{quote(text)} {why_unusable(text)}")
    if "," in text and THOUSANDS.fullmatch(text.strip()):
        raise SheetcnnError(f"{quote(text)} {why_ambiguous(text)}")
    return value


def why_unusable(text: str) -> str:
    """The end of a message about text that cannot be used as a number."""
    if to_number(text) is None:
        return "is not a number. Type one such as -2, 0.5 or 1/9."
    return "is too large for a spreadsheet to hold exactly. Use at most 15 digits."


def why_ambiguous(text: str) -> str:
    """The end of a message about a number such as 1,250."""
    whole, part = re.split("[.,]", text.strip())
    return f"could be a decimal or thousands. Type {whole}.{part}0 or {whole}{part}."


def quote(text: str) -> str:
    """Users' text, short and on one line, for a message."""
    text = " ".join(text.split())
    return f'"{text[:40]}…"' if len(text) > 40 else f'"{text}"'
