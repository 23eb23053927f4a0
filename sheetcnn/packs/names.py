"""Pupils' names as they are compared: in either order, with or without accents."""

import re
import unicodedata
from itertools import groupby

# Letters that Unicode does not take apart into a plain letter and an accent.
_PLAIN = str.maketrans(
    {"ø": "o", "ł": "l", "đ": "d", "ð": "d", "þ": "th", "æ": "ae", "œ": "oe", "ı": "i", "ħ": "h"}
)
_SPELT_OUT = str.maketrans({"ä": "ae", "ö": "oe", "ü": "ue", "ø": "oe", "å": "aa"})
_ACCENTS = re.compile("[\u0300-\u036f]")
_UNSPACED = re.compile("([\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af])")  # Japanese, Chinese, Korean


def name_words(text: str) -> list[str]:
    """Runs of letters or of digits, in lower case and without accents. AnnLee is two words."""
    text = _ACCENTS.sub("", unicodedata.normalize("NFKD", text))
    text = _UNSPACED.sub(r" \1 ", unicodedata.normalize("NFC", text))
    text = re.sub(r"(?<=[a-z])(?=[A-Z])|(?<=\d)(?=\D)|(?<=\D)(?=\d)", " ", text)
    runs = groupby(text.casefold().translate(_PLAIN), lambda c: unicodedata.category(c)[0] in "LMN")
    return ["".join(run) for is_word, run in runs if is_word]


def spellings(name: str) -> set[str]:
    """The name's words run together, starting from each in turn: annlee and leeann."""
    parts = re.split(r"[\s,]+", unicodedata.normalize("NFC", name).lower())
    return {
        "".join(name_words(" ".join(parts[start:] + parts[:start]).translate(table)))
        for start in range(len(parts))
        for table in ({}, _SPELT_OUT)
    } - {""}
