"""Whose each returned file is. A mark belongs to whoever handed it in, and to their partners.

The course site's record decides, or else a folder's name, the file's name or the code inside.
"""

from collections import Counter
from contextlib import suppress
from dataclasses import dataclass, replace
from pathlib import PurePosixPath
from typing import NamedTuple

from sheetcnn.errors import SheetcnnError
from sheetcnn.marking.class_index import ClassIndex, Match
from sheetcnn.marking.course_sites import (
    Upload,
    classroom_names,
    find_upload,
    name_on_receipt,
    receipt_key,
)
from sheetcnn.marking.returned import Returned
from sheetcnn.marking.submissions import Submission
from sheetcnn.packs.record import PackRecord

_FOLDER, _FILE, _CODE = "its folder's name", "the file's name", "the code inside"


@dataclass(frozen=True)
class Owner:
    """Pupils of the class list, or else someone who is known by `name` and told apart by `key`."""

    places: tuple[int, ...] = ()
    code: str = ""
    name: str = ""
    key: str = ""
    notes: tuple[str, ...] = ()


class _Sign(NamedTuple):
    """One thing that names pupils."""

    source: str
    matches: list[Match]

    @property
    def places(self) -> Match:
        return frozenset().union(*self.matches)


def _stem(part: str) -> str:
    return PurePosixPath(part.removesuffix(".zip")).stem if "." in part[-6:] else part


def _uploads(files: list[Returned], receipts: list[Returned]) -> dict[Returned, Upload]:
    """Blackboard's file names hold only a user name. The receipt beside them has the real one."""
    names = {}
    for receipt in receipts:
        with suppress(SheetcnnError):
            text = receipt.read().getvalue().decode("utf-8-sig", errors="replace")
            names[receipt_key(receipt.parts[-1])] = name_on_receipt(text)
    found = {file: find_upload(file.parts) for file in files}
    return {
        file: replace(upload, name=upload.name or names.get(upload.key, ""))
        for file, upload in found.items()
        if upload
    }


class Owners:
    def __init__(
        self, record: PackRecord, submissions: list[Submission], receipts: list[Returned]
    ) -> None:
        self._record, self._index, self._listed = record, ClassIndex(record), set(record.listed)
        self._uploads = _uploads([each.file for each in submissions], receipts)
        groups = [*record.groups.values(), *map(record.groups.__getitem__, record.current)]
        self._group_of = {place: group for group in groups for place in group.pupils}
        self._last_version: dict[str, tuple[int, ...]] = {}
        self._work_in: dict[tuple[str, ...], set[str]] = {}  # whose work each folder holds
        for each in submissions:
            parts, upload = each.file.parts, self._uploads.get(each.file)
            if upload and each.verdicts:
                latest = self._last_version.get(upload.key, ())
                self._last_version[upload.key] = max(latest, upload.version)
            deciding = self._deciding([*self._site_signs(each), *self._file_signs(each)], each)
            if deciding:
                for depth in range(1, len(parts)):
                    code = self._group_of[min(deciding.places)].code
                    self._work_in.setdefault(parts[:depth], set()).add(code)
        paths = {(_stem(each.file.parts[-1]), each.file.parts[:-1]) for each in submissions}
        self._folders_with, self._files_in = (Counter(path[n] for path in paths) for n in (0, 1))

    def is_superseded(self, submission: Submission) -> bool:
        """Whether the course site holds a later version of this work."""
        upload = self._uploads.get(submission.file)
        return bool(upload and upload.version < self._last_version.get(upload.key, ()))

    def _site_signs(self, submission: Submission) -> list[_Sign]:
        index, upload = self._index, self._uploads.get(submission.file)
        if not upload:
            names = classroom_names(_stem(submission.file.parts[-1]))
            found = next(filter(None, map(index.exactly, names)), None)
            return [_Sign("the name that Google Classroom added", [found])] if found else []
        source = f"{upload.site}'s record"
        if by_id := next(filter(None, map(index.with_id, upload.ids)), None):
            return [_Sign(source, [by_id])]
        name = upload.name or "".join(upload.ids[-1:])  # a user name may be like ann.lee
        matches = index.named_in(name) or index.named_in(upload.other_name)
        if not matches and upload.is_person:
            issued = self._code_sign(submission).places
            matches = [frozenset({n}) for n in issued if index.resembles(upload.name, n)]
        return [_Sign(source, matches)]

    def _folder_signs(self, submission: Submission) -> list[_Sign]:
        """The innermost folder that names a pupil, unless it holds the work of several."""
        parts, upload = submission.file.parts, self._uploads.get(submission.file)
        outermost = len(parts) - len(upload.rest) if upload else 0
        for depth in range(len(parts) - 1, outermost, -1):
            if len(self._work_in.get(parts[:depth], ())) <= 1:
                signs = self._name_signs(_FOLDER, parts[depth - 1].removesuffix(".zip"))
                if signs:
                    return signs
        return []

    def _file_signs(self, submission: Submission) -> list[_Sign]:
        upload = self._uploads.get(submission.file)
        name = (upload.rest if upload and upload.rest else submission.file.parts)[-1]
        return [*self._name_signs(_FILE, _stem(name)), self._code_sign(submission)]

    def _name_signs(self, source: str, text: str) -> list[_Sign]:
        """A name that someone added counts before the one that the pack gave the workbook."""
        matches, group = self._index.named_in(text), self._index.group_of_file(text)
        signs = [_Sign(source, matches), _Sign(source, [frozenset(group.pupils)] if group else [])]
        return [sign for sign in signs if sign.places]

    def _code_sign(self, submission: Submission) -> _Sign:
        group = self._record.groups.get(submission.code)
        return _Sign(_CODE, [frozenset(group.pupils)] if group and group.pupils else [])

    def _deciding(self, signs: list[_Sign], submission: Submission) -> _Sign | None:
        """The first sign that names one pupil, or only partners."""
        issued = self._code_sign(submission).places
        for sign in signs:
            groups = {self._group_of[place].code for place in sign.places}
            if len(groups) == 1 or (sign.places and sign.places <= issued):
                return sign
        return None

    def _names(self, places: Match | tuple[int, ...]) -> str:
        names = dict.fromkeys(self._record.pupils[place].name for place in sorted(places))
        return " and ".join(names)

    def of(self, submission: Submission) -> Owner:
        site = self._site_signs(submission)
        signs = [*site, *self._folder_signs(submission), *self._file_signs(submission)]
        upload, issued = self._uploads.get(submission.file), self._code_sign(submission).places
        if upload and upload.is_person and self._listed and not site[0].places:
            note = f"{upload.site} says that {upload.name} handed it in, who is not in the list."
            note += f" The code inside is that of {self._names(issued)}." if issued else ""
            return Owner(name=upload.name, key=upload.key, notes=(note,))
        deciding = self._deciding(signs, submission)
        if deciding is None:
            return self._unlisted(submission)

        is_own = deciding.places <= issued
        group = (
            self._record.groups[submission.code] if is_own else self._group_of[min(deciding.places)]
        )
        named = deciding.places if deciding.source != _CODE else frozenset()
        places = tuple(n for n in group.pupils if n in self._listed or n in named) or group.pupils
        others = {
            f"{sign.source} names {self._names(match)}": None
            for sign in signs
            for match in sign.matches
            if match and match.isdisjoint(group.pupils)
        }
        notes = []
        if others:
            because = f"It counts for {self._names(places)}, by {deciding.source}"
            notes.append(f"{because}, but {', and '.join(others)}.")
        elif submission.verdicts and submission.note:
            is_by_numbers = deciding.source == _CODE
            source = (
                "The given numbers say"
                if is_by_numbers
                else f"{deciding.source[0].upper()}{deciding.source[1:]} says"
            )
            notes.append(f"{source} whose it is.")
        if self._listed.isdisjoint(places):
            notes.append("This pupil is no longer in the class list.")
        return Owner(places, group.code, notes=tuple(notes))

    def _unlisted(self, submission: Submission) -> Owner:
        """The uploader's name stands in, or the file's, or its folder's if each pupil has one."""
        parts, upload = submission.file.parts, self._uploads.get(submission.file)
        stem, folders = _stem(parts[-1]), parts[:-1]
        group = self._record.groups.get(submission.code) or self._index.group_of_file(stem)
        code = group.code if group and group.place else ""
        notes = ("Find out whose it is.",) if self._listed and submission.verdicts else ()
        if upload:
            name = upload.name if upload.is_person else " ".join([upload.name, *upload.ids[-1:]])
            if upload.site == "Moodle" and not upload.is_person:
                name = upload.key.replace("_", " ")
            return Owner((), code, name.strip() or stem, upload.key, notes)
        edition = submission.edition or self._record.edition
        is_common = self._folders_with[stem] > 1 or stem.endswith((edition.file, "worksheet"))
        name = stem
        if edition.file in (names := classroom_names(stem)):
            name = names[names[0] == edition.file]
        elif is_common and self._files_in[folders] == 1 and len(folders) > 1:
            name = folders[-1].removesuffix(".zip")
        return Owner((), code, name, "/".join([*folders, name]), notes)
