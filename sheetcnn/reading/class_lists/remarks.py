"""Lines in a class list that are about the class, rather than a pupil in it."""

import re
from functools import cache

from sheetcnn.reading.class_lists.headings import NAME_ROLES, is_also_a_name, key_of, role_of
from sheetcnn.reading.class_lists.vocabulary import vocabulary

# Each {kind} stands for those words in templates/lists/not-pupils.toml.
REMARK = r"{remark}(?![^\s:：,.(\d])|page \d|\d+ (?:pupils|students|rows)|[\w ]+: |# "
# With a name beside them, these are a pupil's class or first name.
LONE_REMARK = r"{class}\b.*(?:\d|list|register)|{sum}\b\W*(?:\d|of\b)|(?:sum|count)\W*$|.*[:：]$"
SUBHEADING = r"{class} \d+ ?\w?:?"
TITLE_WORD = r"(?:\b|(?=[\u3040-\ud7af])){title}(?!\w)"  # East Asian words need no space before
OWNER = r"^{teacher}\b|\w['’]s\s"


@cache
def _pattern(template: str) -> re.Pattern[str]:
    words = vocabulary("not-pupils")
    choices = {kind: f"(?:{'|'.join(map(re.escape, words[kind]))})" for kind in words}
    return re.compile(template.format_map(choices), re.I)


@cache
def _keys(kind: str) -> frozenset[str]:
    return frozenset(map(key_of, vocabulary("not-pupils")[kind]))


def is_listed(text: str, kind: str) -> bool:
    """Whether the whole text is a label, test, staff or no_value of not-pupils.toml."""
    return key_of(text) in _keys(kind)


def is_remark(text: str, beside_a_name: bool = False) -> bool:
    if _pattern(REMARK).match(text):
        return True
    return not beside_a_name and bool(_pattern(LONE_REMARK).match(text))


def is_subheading(text: str) -> bool:
    """Such as Year 10 or Group 2, between two parts of a list."""
    return bool(_pattern(SUBHEADING).fullmatch(text))


def title_signs(text: str) -> set[str]:
    """What suggests a title. Any one sign may be in a name, as List and Roll are surnames."""
    signs = {word.casefold() for word in _pattern(TITLE_WORD).findall(text[:200])}
    if _pattern(OWNER).search(text):
        signs.add("owner")
    if is_also_a_name(text) and role_of(text) in NAME_ROLES:
        signs.add("heading")
    return signs
