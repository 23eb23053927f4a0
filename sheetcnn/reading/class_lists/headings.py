"""What the heading of a column in a class list means. templates/lists/headings.toml explains."""

import re
import unicodedata
from functools import cache, lru_cache

from sheetcnn.reading.class_lists.vocabulary import vocabulary

NAME_ROLES = ("name", "first", "middle", "last", "second_last", "nickname")
ROLES = (*NAME_ROLES, "id", "other_id", "number", "email", "role", "other")
SHORTEST_UNACCENTED = 5  # a shorter word may be a name without its accents, as Tên is Ten


def words_of(text: str) -> list[str]:
    """In small letters, without punctuation or anything in brackets."""
    text = re.sub(r"\(.*\)", " ", unicodedata.normalize("NFKC", text[:80]))
    text = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", text).replace("İ", "i").replace("ı", "i").casefold()
    return "".join(c if unicodedata.category(c)[0] in "LMN" else " " for c in text).split()


def key_of(text: str) -> str:
    return "".join(words_of(text))


@cache
def _keys(kind: str) -> frozenset[str]:
    keys = {key_of(phrase) for phrase in vocabulary("headings")[kind]}
    long = (unicodedata.normalize("NFD", key) for key in keys if len(key) >= SHORTEST_UNACCENTED)
    return frozenset(keys | {re.sub("[\u0300-\u036f\u0653-\u0655]", "", key) for key in long})


def _listed_role(key: str) -> str | None:
    if key in _keys("pupil"):
        return "name"
    return next((role for role in ROLES if key in _keys(role)), None)


def _compound_role(key: str) -> str | None:
    """Of two headings in one, such as "Last name, First name" or Schülername."""
    for cut in range(1, len(key)):
        left, right = _listed_role(key[:cut]), _listed_role(key[cut:])
        if left and right and key[:cut] in _keys("pupil"):
            return right
        if left in NAME_ROLES and right in NAME_ROLES:
            return left if left == right else "name"
    return None


@lru_cache(maxsize=1024)
def role_of(heading: str) -> str | None:
    """One of ROLES, or None if the text is not a heading that we know."""
    if heading == "#":
        return "number"
    words = words_of(heading)
    without_pupil = "".join(word for word in words if word not in _keys("pupil"))
    if role := _listed_role("".join(words)) or (len(words) > 2 and _listed_role(without_pupil)):
        return role
    words = [word for word in words if word not in _keys("filler") | _keys("preferred")]
    core = "".join(word for word in words if word not in _keys("pupil") | _keys("not_pupil"))
    if not _keys("not_pupil").isdisjoint(words):
        return "other" if not core or _listed_role(core) else None
    if not core:  # "Pupil/Student" is a heading, but "Pupil E" stands for a name
        return "name" if len(words) > 1 else None
    if core in _keys("also_a_name") and _keys("pupil").isdisjoint(words):
        return None  # as in De Neve
    role = _listed_role(core) or _compound_role(core)
    return role if len(core) > 2 or role == "id" or not core.isascii() else None


def is_preferred(heading: str) -> bool:
    """Whether the column holds what a pupil is called, rather than the official name."""
    return role_of(heading) == "nickname" or not _keys("preferred").isdisjoint(words_of(heading))


def is_word_for_pupil(heading: str) -> bool:
    return key_of(heading) in _keys("pupil")


def is_also_a_name(heading: str) -> bool:
    return key_of(heading) in _keys("also_a_name")


def is_about_others(heading: str) -> bool:
    """As a parent's e-mail address is."""
    return not _keys("not_pupil").isdisjoint(words_of(heading))
