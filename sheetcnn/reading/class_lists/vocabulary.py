"""The words of templates/lists, in all their languages at once."""

import tomllib
from collections import defaultdict
from functools import cache
from importlib.resources import files


@cache
def vocabulary(name: str) -> dict[str, list[str]]:
    """The phrases of one file, by kind."""
    text = (files("sheetcnn.templates") / "lists" / f"{name}.toml").read_text(encoding="utf-8")
    phrases: dict[str, list[str]] = defaultdict(list)
    for language in tomllib.loads(text).values():
        for kind, listed in language.items():
            phrases[kind] += [phrase.strip() for phrase in listed.split(",")]
    return dict(phrases)
