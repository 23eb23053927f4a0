"""Who uploaded a file, as course sites record it in the names in their downloads."""

import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass

from sheetcnn.errors import SheetcnnError
from sheetcnn.marking.returned import Returned

# Ann Lee_12_assignsubmission_file, as a folder or at the start of a file's name.
_MOODLE = re.compile(r"(?P<name>.+?)(?:_(?P<id>\d+))?_assignsubmission_[a-z]+_?(?P<rest>.*)")
# Title_alee_attempt_2026-01-31-09-05-00_work.xlsx, with a receipt that ends in .txt instead.
_BLACKBOARD = re.compile(
    r"(?P<start>.+?_.+?)_[^\W\d_]+_(?P<time>\d{4}(?:-\d\d){5})(?:_(?P<rest>.+)|\.txt)"
)
# leeann_LATE_101_556_work.xlsx: the name, the user's ID and the file's.
_CANVAS = re.compile(
    r"(?:(?:LATE_)?anon_\w{5}|(?P<name>[^\W\d_A-Z][^\W_A-Z]*)(?:_(?:LATE|late))?_(?P<id>[1-9]\d*))"
    r"_(?:[1-9]\d{2,}_(?P<rest>.+)|(?P<page>(?:text|link)\.html))"
)
_YEAR_OR_DATE = re.compile(r"_20\d\d(?:[01]\d[0-3]\d)?_")  # as in relu_1_2026_final.xlsx
# Submitted files/Ann Lee/Assignment/Version 2/work.xlsx. A draft is under Working files.
_TEAMS_VERSION = re.compile(r"(?:[vw]ers[iíjã]\w{1,3}|версия|版本|バージョン) ?\d{1,4}", re.I)
_TEAMS_TOPS = ("working files", "submitted files")
# Names that sites give to groups, and to pupils whose work is marked blind.
_NO_PERSON = re.compile(
    r".*\d.*|participante?|teilnehmer.*|(?:default )?(?:group|groupe|gruppe|grupo|team)\b.*", re.I
)


@dataclass(frozen=True)
class Upload:
    """What a course site recorded about one file."""

    site: str
    name: str  # as the site spells it; empty if it gives none
    ids: tuple[str, ...]  # that may be the uploader's in the class list, the likeliest last
    key: str  # the same for all of one uploader's files for one assignment
    rest: tuple[str, ...]  # the folders and the file's name that the uploader chose
    version: tuple[int, ...] = ()  # of those that were handed in, the greatest counts
    other_name: str = ""  # of a folder that may be the uploader's instead

    @property
    def is_person(self) -> bool:
        return bool(self.name) and not _NO_PERSON.fullmatch(self.name)

    @property
    def label(self) -> str:
        """What to call the uploader. A number tells apart those whom the site does not name."""
        if self.is_person:
            return self.name
        if self.site == "Moodle":
            return self.key.replace("_", " ")
        return " ".join([self.name, *self.ids[-1:]]).strip()


def split_off_receipts(files: list[Returned]) -> tuple[list[Returned], dict[str, str]]:
    """The files but for Blackboard's receipts, and the name in each receipt by its upload's key."""
    others, names = [], {}
    for file in files:
        found = _BLACKBOARD.fullmatch(file.parts[-1])
        if not found or found["rest"]:
            others.append(file)
            continue
        with suppress(SheetcnnError):
            text = file.read().getvalue().decode("utf-8-sig", errors="replace")
            if name := re.match(r"[^:\n]*: *(.+) \([^()\n]+\)", text):  # Name: Ann Lee (alee)
                names[found["start"]] = name[1]
    return others, names


def _by_name(part: str, after: tuple[str, ...]) -> Upload | None:
    if found := _MOODLE.fullmatch(part):
        rest = (found["rest"], *after) if found["rest"] else after
        return Upload(
            "Moodle", found["name"], (), "_".join(filter(None, found.group("name", "id"))), rest
        )
    if (found := _BLACKBOARD.fullmatch(part)) and found["rest"]:
        # The title and the user name may both hold underscores.
        pieces = found["start"].split("_")
        ids = tuple("_".join(pieces[start:]) for start in range(1, len(pieces)))
        version = tuple(map(int, found["time"].split("-")))
        return Upload("Blackboard", "", ids, found["start"], (found["rest"], *after), version)
    found = _CANVAS.fullmatch(part)
    if found and not _YEAR_OR_DATE.search(part.removesuffix(found["rest"] or "")):
        ids, rest = (found["id"],) if found["id"] else (), (found["rest"] or found["page"], *after)
        return Upload("Canvas", found["name"] or "", ids, found["id"] or part, rest)
    return None


def _in_teams(parts: tuple[str, ...]) -> Upload | None:
    folders = parts[:-1]
    version = next((at for at, name in enumerate(folders) if _TEAMS_VERSION.fullmatch(name)), 0)
    tops = [at for at, name in enumerate(folders[:-2]) if name.casefold() in _TEAMS_TOPS]
    if not (tops or version):
        return None
    above = folders[tops[0] + 1 :][:2] if tops else folders[:version][-2:]
    name, other = above[0], above[-1]
    if not tops and (version == 2 or name.endswith(".zip")):  # that holds the whole class
        name, other = other, name
    is_submitted = not tops or folders[tops[0]].casefold() == "submitted files"
    number = int(re.sub(r"\D", "", folders[version])) if version else 0
    return Upload("Teams", name, (), "/".join(above), parts[-1:], (is_submitted, number), other)


def possible_uploads(parts: tuple[str, ...]) -> Iterator[Upload]:
    """The records in a file's path, the outermost first: a pupil named what lies within it."""
    for at, part in enumerate(parts):
        if upload := _by_name(part, parts[at + 1 :]):
            yield from filter(None, (_in_teams(parts[: at + 1]), upload))
            return
    yield from filter(None, [_in_teams(parts)])


def classroom_names(stem: str) -> list[str]:
    """Where Google Classroom puts a name: after an upload, or before a pupil's copy of a file."""
    first, *others = re.sub(r" ?\(\d+\)$", "", stem).split(" - ")
    return [others[-1], first] if others else []
