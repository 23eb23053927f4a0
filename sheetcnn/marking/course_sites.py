"""Who uploaded a file, as course sites record it in the names in their downloads."""

import re
from dataclasses import dataclass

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
# Submitted files/Ann Lee/Assignment/Version 2/work.xlsx. A draft is under Working files.
_TEAMS_VERSION = re.compile(r"(?:[vw]ers[iíjã]\w{1,3}|версия|版本|バージョン) ?\d{1,4}", re.I)
_TEAMS_TOPS = ("working files", "submitted files")
# Names that sites give to groups, and to pupils whose work is marked blind.
_NO_PERSON = re.compile(
    r".*\d.*|participante?|teilnehmer.*|(?:default )?(?:group|groupe|gruppe|grupo|team)\b.*", re.I
)


@dataclass(frozen=True)
class Upload:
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


def receipt_key(file_name: str) -> str | None:
    """If this is one of Blackboard's receipts, the key of the upload that it belongs to."""
    found = _BLACKBOARD.fullmatch(file_name)
    return found["start"] if found and not found["rest"] else None


def name_on_receipt(text: str) -> str:
    """Its first line is like “Name: Ann Lee (alee)”."""
    found = re.match(r"[^:\n]*: *(.+) \([^()\n]+\)", text)
    return found[1] if found else ""


def _by_name(part: str, after: tuple[str, ...]) -> Upload | None:
    if found := _MOODLE.fullmatch(part):
        rest = (found["rest"], *after) if found["rest"] else after
        return Upload("Moodle", found["name"], (), f"{found['name']}_{found['id']}", rest)
    if (found := _BLACKBOARD.fullmatch(part)) and found["rest"]:
        # The title and the user name may both hold underscores.
        pieces = found["start"].split("_")
        ids = tuple("_".join(pieces[start:]) for start in range(1, len(pieces)))
        version = tuple(map(int, found["time"].split("-")))
        return Upload("Blackboard", "", ids, found["start"], (found["rest"], *after), version)
    if found := _CANVAS.fullmatch(part):
        ids, rest = (found["id"],) if found["id"] else (), (found["rest"] or found["page"], *after)
        return Upload("Canvas", found["name"] or "", ids, found["id"] or part, rest)
    return None


def _in_teams(parts: tuple[str, ...]) -> Upload | None:
    folders = parts[:-1]
    versions = [at for at, name in enumerate(folders) if _TEAMS_VERSION.fullmatch(name)]
    tops = [at for at, name in enumerate(folders[:-2]) if name.casefold() in _TEAMS_TOPS]
    if tops:
        above, is_submitted = (
            folders[tops[0] + 1 :][:2],
            _TEAMS_TOPS.index(folders[tops[0]].casefold()),
        )
    elif versions and versions[0]:
        above, is_submitted = folders[: versions[0]][-2:], 1
    else:
        return None
    # The outer of the two may only be the folder or zip that holds the whole class.
    is_download = not tops and (versions[0] == 2 or above[0].endswith(".zip"))
    name, other = (above[-1], above[0]) if is_download else (above[0], above[-1])
    number = int(re.sub(r"\D", "", folders[versions[0]])) if versions else 0
    return Upload("Teams", name, (), "/".join(above), parts[-1:], (is_submitted, number), other)


def find_upload(parts: tuple[str, ...]) -> Upload | None:
    """The outermost record in a path counts: what lies within it was named by the pupil."""
    for at, part in enumerate(parts):
        if upload := _by_name(part, parts[at + 1 :]):
            return upload
    return _in_teams(parts)


def classroom_names(stem: str) -> list[str]:
    """Google Classroom puts the pupil's name after an upload, or before their copy of a file."""
    first, *others = re.sub(r" ?\(\d+\)$", "", stem).split(" - ")
    return [others[-1], first] if others else []
