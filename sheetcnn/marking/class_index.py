"""Finding pupils in the names of files and folders."""

import re
from collections.abc import Container, Iterable, Iterator

from sheetcnn.packs.names import name_words, spellings
from sheetcnn.packs.record import Group, PackRecord

Match = frozenset[int]  # the places of the pupils whom one name fits
_DATE = re.compile(r"\d{4}-\d\d-\d\d|(?<!\d)(?:19|20)\d\d(?!\d)")
_COPY_NUMBER = re.compile(r"\(\d{1,2}\)")  # that a browser or a file manager adds
_FILLER = {"copy", "of"}
_MOST_WORDS = 30  # in a name or a workbook's name


def _joined(text: str) -> str:
    return "".join(name_words(text))


def _runs(parts: list[str], keys: Container[str]) -> Iterator[tuple[int, int, str]]:
    """The start, end and text of each run of words that is a key, and lies in no longer one."""
    last_end = 0
    for start in range(len(parts)):
        for end in range(min(len(parts), start + _MOST_WORDS), max(start, last_end), -1):
            if (key := "".join(parts[start:end])) in keys:
                last_end = end
                yield start, end, key
                break


def _without(parts: list[str], keys: Container[str]) -> list[str]:
    """The words, with a gap in the place of each run that is a key."""
    for start, end, _ in reversed(list(_runs(parts, keys))):
        parts = [*parts[:start], " ", *parts[end:]]
    return parts


class ClassIndex:
    """A full name or a long ID counts anywhere. A lone word such as Max must be the whole name."""

    def __init__(self, record: PackRecord) -> None:
        self._listed = set(record.listed)
        self._words = {place: set(name_words(each.name)) for place, each in record.pupils.items()}
        self._anywhere: dict[str, set[int]] = {}
        self._alone: dict[str, set[int]] = {}
        self._by_id: dict[str, set[int]] = {}
        for place, pupil in record.pupils.items():
            index = self._anywhere if len(name_words(pupil.name.lower())) > 1 else self._alone
            for spelling in spellings(pupil.name):
                index.setdefault(spelling, set()).add(place)
            login = pupil.email.partition("@")[0]
            for text in filter(_joined, (pupil.id, *pupil.other_ids, pupil.email, login)):
                is_plain = len(_joined(text)) < 4 or text.isalpha() or _DATE.fullmatch(text)
                index = self._alone if is_plain else self._anywhere
                index.setdefault(_joined(text), set()).add(place)
                self._by_id.setdefault(text.casefold(), set()).add(place)
        self._files = {
            _joined(group.file): group for group in record.groups.values() if group.place
        }
        titles = (text for each in record.editions for text in (each.name, each.title, each.file))
        self._lesson_names = set(map(_joined, titles))

    def _match(self, places: Iterable[int]) -> Match:
        """These pupils, but without leavers if one of them is in today's list."""
        return frozenset(places) & self._listed or frozenset(places)

    def group_of_file(self, text: str) -> Group | None:
        """The group whose workbook had this name when it was handed out."""
        return next((self._files[key] for *_, key in _runs(name_words(text), self._files)), None)

    def with_full_name(self, name: str) -> Match:
        return self._match(self._anywhere.get(_joined(name), ()))

    def with_id(self, text: str) -> Match:
        return self._match(self._by_id.get(text.casefold(), ()))

    def named_in(self, text: str) -> list[Match]:
        """Each name in the text, but for those that the pack itself put there."""
        text = _COPY_NUMBER.sub(" ", text)
        if (whole := _joined(text)) in self._alone:
            return [self._match(self._alone[whole])]
        parts = _without(name_words(_DATE.sub(" ", text)), self._files)
        found = [
            self._anywhere[key]
            for *_, key in _runs(parts, self._anywhere)
            if not key.isdigit() or re.search(rf"(?<![^\W_]){key}", text)  # CS1010 is no ID
        ]
        rest = [part for part in _without(parts, self._lesson_names) if part not in (" ", *_FILLER)]
        lone = {"".join(rest), "".join(part for part in rest if not part.isdigit())}
        lone -= {key for key in lone if key.isdigit() and len(key) < 3}  # as in relu-pool 2
        found += [self._alone[key] for key in sorted(lone) if key in self._alone]
        return list(map(self._match, found))

    def called(self, name: str, likely: Match) -> list[Match]:
        """The pupils whom a course site means by this name. It may add or leave out a middle name.

        A single word is enough only for the `likely` pupils, whose workbook it is.
        """
        if exact := self.with_full_name(name) or self._match(self._alone.get(_joined(name), ())):
            return [exact]
        theirs, alike = set(name_words(name)), set()
        for place, ours in self._words.items() if theirs else ():
            is_part = ours <= theirs or theirs <= ours
            is_run_together = len(theirs) == 1 < len(ours) and all(x in min(theirs) for x in ours)
            if place in likely and (is_part or is_run_together):
                return [frozenset({place})]
            if is_part and min(len(ours), len(theirs)) > 1:
                alike.add(place)
        return [self._match(alike)] if alike else self.named_in(name)
