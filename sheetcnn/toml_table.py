"""Read TOML that people type, with errors that name the file, the key and what was expected."""

import re
import tomllib
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import lru_cache
from math import inf
from pathlib import Path
from typing import Any, TypeGuard, TypeVar

from sheetcnn.errors import SheetcnnError, cannot_open, message

Choice = TypeVar("Choice", bound=str)
# The app reads a unit's lessons at each change of crop. Callers must not change the values.
_parse = lru_cache(32)(tomllib.loads)


def read_toml(path: Path) -> "Table":
    try:
        text = path.read_text(encoding="utf-8-sig")
    except OSError as error:
        raise cannot_open(path, error) from error
    except UnicodeDecodeError as error:
        raise SheetcnnError(message("files.not_utf8", path=path)) from error
    try:
        return Table(_parse(text), str(path))
    except (ValueError, RecursionError) as error:
        remedy = _remedy(text, str(error))
        raise SheetcnnError(f"{path} is not valid TOML: {error}. {remedy}") from error


def _remedy(text: str, cause: str) -> str:
    """Pasted text and Windows paths bring mistakes that are hard to see."""
    if place := re.search(r"line (\d+), column (\d+)", cause):
        line, column = text.split("\n")[int(place[1]) - 1], int(place[2]) - 1
        char = line[column : column + 1]
        if char and char in "“”„«‘’":
            return f'Type a straight " in place of each {char} or the like around a text.'
        if not char.isprintable() and not char.isascii():
            return "That is a no-break space or an invisible character. Delete it, or type a space."
        if "\\" in line[max(0, column - 2) : column]:
            return "In a path, type / in place of each \\. Elsewhere, type \\\\ for a \\."
    return "Correct that line."


def is_whole(value: object) -> TypeGuard[int]:
    return isinstance(value, int) and not isinstance(value, bool)


def is_number(value: object) -> TypeGuard[float]:
    return is_whole(value) or isinstance(value, float)


class Table:
    """One TOML table. A key without a default is required; `finish` refuses unread keys."""

    def __init__(self, values: Mapping[str, Any], file: str, prefix: str = "") -> None:
        self.values, self.file, self.prefix = values, file, prefix
        self._known: dict[str, None] = {}
        self._children: list[Table] = []

    def __contains__(self, key: str) -> bool:
        self._known[key] = None
        return key in self.values

    def with_values(self, values: Mapping[str, Any]) -> "Table":
        """The same table with other values. The keys that were asked for stay known."""
        table = Table(values, self.file, self.prefix)
        table._known = dict(self._known)
        return table

    def error(self, key: str, problem: str) -> SheetcnnError:
        """An error whose sentence begins with the file and the key."""
        return SheetcnnError(f"In {self.file}, {self.prefix}{key} {problem}")

    def wrong(self, key: str, expected: str) -> SheetcnnError:
        if key not in self.values:
            unread = [other for other in self.values if other not in self._known]
            typed = _nearest(key, unread)
            hint = f" (is {typed!r} a misspelling?)" if typed else ""
            return self.error(key, f"is missing{hint}. Add it as {expected}.")
        value = self.values[key]
        shown = str(value).lower() if isinstance(value, bool) else repr(value)
        shown = shown if len(shown) <= 40 else shown[:39] + "…"
        return self.error(key, f"is {shown}. Change it to {expected}.")

    @contextmanager
    def reading(self, key: str) -> Iterator[None]:
        """Name the key in any error from the file that it names."""
        try:
            yield
        except SheetcnnError as error:
            raise self.error(key, f"cannot be read. {error}") from error

    def get(self, key: str, default: Any = None) -> Any:
        """The value as it was typed, for a key that has several forms."""
        return self.values[key] if key in self else default

    def text(self, key: str, default: str | None = None) -> str:
        value = self.get(key, default)
        if not isinstance(value, str):
            raise self.wrong(key, "text in quotes")
        return value

    def texts(self, key: str, default: Sequence[str] | None = None) -> tuple[str, ...]:
        value = self.get(key, default)
        if not isinstance(value, list | tuple) or not all(isinstance(v, str) for v in value):
            raise self.wrong(key, 'a list of texts in quotes, such as ["one", "two"]')
        return tuple(value)

    def choice(self, key: str, options: Sequence[Choice], default: Choice | None = None) -> Choice:
        value = self.get(key, default)
        for option in options:
            if isinstance(value, str) and value.casefold() == option.casefold():
                return option
        raise self.wrong(key, "one of " + ", ".join(f'"{option}"' for option in options))

    def flag(self, key: str, default: bool = False) -> bool:
        value = self.get(key, default)
        if not isinstance(value, bool):
            raise self.wrong(key, "true or false, without quotes")
        return value

    def whole(
        self, key: str, default: int | None = None, *, low: float = -inf, high: float = inf
    ) -> int:
        value = self.get(key, default)
        if not is_whole(value) or not low <= value <= high:
            raise self.wrong(key, "a whole number" + _between(low, high))
        return value

    def number(
        self, key: str, default: float | None = None, *, low: float = -inf, high: float = inf
    ) -> float:
        value = self.get(key, default)
        if not is_number(value) or not low <= value <= high or not abs(value) < 1e308:
            raise self.wrong(key, "a number" + _between(low, high))
        return value

    def table(self, key: str) -> "Table":
        """The table [key], which is empty when it is left out."""
        value = self.get(key, {})
        if not isinstance(value, dict):
            raise self.wrong(key, f"a table headed [{self.prefix}{key}]")
        return self._child(value, key)

    def tables(self, key: str) -> list["Table"]:
        """The tables [[key]], which messages count from 1."""
        value = self.get(key, [])
        if not isinstance(value, list) or not all(isinstance(item, dict) for item in value):
            raise self.wrong(key, f"tables each headed [[{self.prefix}{key}]]")
        return [self._child(item, f"{key}[{number}]") for number, item in enumerate(value, 1)]

    def check_format(self, newest: int) -> None:
        if (version := self.whole("format", low=1)) > newest:
            raise self.error(
                "format", f"is {version}, but this sheetcnn reads up to {newest}. Upgrade sheetcnn."
            )

    def finish(self) -> None:
        """Refuse any key that nothing asked for, here or in a table read from here."""
        for key in self.values:
            if key not in self._known:
                meant = _nearest(key, list(self._known))
                remedy = f"Did you mean {meant}?" if meant else f"Use {', '.join(self._known)}."
                raise self.error(key if key.isprintable() else repr(key), f"is unknown. {remedy}")
        for child in self._children:
            child.finish()

    def _child(self, values: Mapping[str, Any], name: str) -> "Table":
        self._children.append(Table(values, self.file, f"{self.prefix}{name}."))
        return self._children[-1]


def _between(low: float, high: float) -> str:
    if high < inf:
        return f" from {low:,} to {high:,}" if low > -inf else f" up to {high:,}"
    return f" of at least {low:,}" if low > -inf else ""


def _nearest(word: str, words: list[str]) -> str | None:
    from difflib import get_close_matches

    return next(iter(get_close_matches(word.lower(), words, n=1, cutoff=0.7)), None)
