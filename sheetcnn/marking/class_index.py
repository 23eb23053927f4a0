"""Finding pupils in the names of files and folders."""

import re
from collections.abc import Container, Iterable, Iterator

from sheetcnn.packs.names import spellings, words
from sheetcnn.packs.record import Group, PackRecord

Match = frozenset[int]  # the places of the pupils whom one name fits
_DATE = re.compile(r"\d{4}-\d\d-\d\d|(?<!\d)(?:19|20)\d\d(?!\d)")
_FILLER = {"copy", "of"}
_MOST_WORDS = 30  # in a name or a workbook's name


def _joined(text: str) -> str:
    return "".join(words(text))


def _runs(parts: list[str], keys: Container[str]) -> Iterator[tuple[int, int, str]]:
    """The start, end and text of each run of words that is a key, and lies in no longer one."""
    reached = 0
    for start in range(len(parts)):
        for end in range(min(len(parts), start + _MOST_WORDS), max(start, reached), -1):
            if (key := "".join(parts[start:end])) in keys:
                reached = end
                yield start, end, key
                break


def _without(parts: list[str], keys: Container[str]) -> list[str]:
    """With a gap in the place of each run that is a key."""
    for start, end, _ in reversed(list(_runs(parts, keys))):
        parts = [*parts[:start], " ", *parts[end:]]
    return parts


class ClassIndex:
    """A full name or a long ID counts anywhere. A lone word such as Max must be the whole name."""

    def __init__(self, record: PackRecord) -> None:
        self._record, self._listed = record, set(record.listed)
        self._anywhere: dict[str, set[int]] = {}
        self._alone: dict[str, set[int]] = {}
        self._by_id: dict[str, set[int]] = {}
        for place, pupil in record.pupils.items():
            index = self._anywhere if len(words(pupil.name.lower())) > 1 else self._alone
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
        """A pupil in today's list comes before a leaver of the same name."""
        return frozenset(places) & self._listed or frozenset(places)

    def group_of_file(self, text: str) -> Group | None:
        """The group whose workbook had this name when it was handed out."""
        return next((self._files[key] for *_, key in _runs(words(text), self._files)), None)

    def exactly(self, name: str) -> Match:
        return self._match(self._anywhere.get(_joined(name), ()))

    def with_id(self, text: str) -> Match:
        return self._match(self._by_id.get(text.casefold(), ()))

    def named_in(self, text: str) -> list[Match]:
        """Each name in the text, but for those that the pack itself put there."""
        parts = _without(
            words(_DATE.sub(" ", text) if _joined(text) not in self._alone else text), self._files
        )
        found = [
            self._anywhere[key]
            for *_, key in _runs(parts, self._anywhere)
            if not key.isdigit() or re.search(rf"(?<![^\W_]){key}", text)  # CS1010 is no ID
        ]
        rest = [part for part in _without(parts, self._lesson_names) if part not in (" ", *_FILLER)]
        lone = {"".join(rest), "".join(part for part in rest if not part.isdigit())}
        found += [self._alone[key] for key in sorted(lone) if key in self._alone]
        return list(map(self._match, found))

    def resembles(self, name: str, place: int) -> bool:
        """Whether one of the two names is the other with a middle name or so left out."""
        theirs, ours = words(name), words(self._record.pupils[place].name)
        if len(theirs) == 1 and len(ours) > 1:  # Canvas runs the words together
            return all(word in theirs[0] for word in ours)
        return set(ours) <= set(theirs) or set(theirs) <= set(ours)
