"""The class's results: a row for each pupil and file."""

from collections import Counter
from dataclasses import dataclass
from statistics import mean

from sheetcnn.marking.judge import Verdict
from sheetcnn.marking.owners import PAGE_NAMES, Owner, Owners
from sheetcnn.marking.submissions import Submission
from sheetcnn.packs.record import PackRecord
from sheetcnn.words import words


@dataclass(frozen=True)
class Row:
    pupil: str
    code: str  # of the pupil's variant, if that is known
    file: str  # empty if nothing was returned
    tasks: dict[str, Verdict]  # by title; empty if nothing was marked
    out_of: int
    notes: tuple[str, ...] = ()
    whose: object = None  # equal for all the files of one pupil, and unlike a namesake's

    @property
    def score(self) -> int | None:
        return sum(verdict.marks for verdict in self.tasks.values()) if self.tasks else None

    @property
    def doubts(self) -> list[str]:
        return [
            words("marking.task.said", task=title, said=verdict.doubt)
            for title, verdict in self.tasks.items()
            if verdict.doubt
        ]

    @property
    def flags(self) -> list[str]:
        """What the teacher must look at."""
        return [*self.notes, *self.doubts] if self.file else []

    @property
    def mistakes(self) -> list[str]:
        return [
            words("marking.task.mistake", task=title, mistake=mistake)
            for title, verdict in self.tasks.items()
            for mistake in verdict.mistakes
        ]


def task_titles(record: PackRecord, rows: list[Row]) -> list[str]:
    """The current edition's tasks, then any that only files of an earlier edition have."""
    titles = [task.title for task in record.edition.scheme.tasks]
    return list(dict.fromkeys(titles + [title for row in rows for title in row.tasks]))


def _by_owner(
    record: PackRecord, submissions: list[Submission], owners: Owners
) -> dict[int | str, list[tuple[Submission, Owner]]]:
    """The files by a pupil's place, an unnamed group's code, or the key of someone unlisted."""
    unnamed = [
        group.code for group in map(record.groups.get, record.current) if group and group.place
    ]
    files: dict[int | str, list[tuple[Submission, Owner]]] = {
        key: [] for key in record.listed or unnamed
    }
    for each in sorted(submissions, key=lambda each: each.file.is_extra):
        owner = owners.of(each)
        if owners.is_superseded(each) or (each.file.is_extra and owner.name in PAGE_NAMES):
            continue
        keys: tuple[int | str, ...] = owner.places or (owner.code or owner.key,)
        for key in keys:
            if not (each.file.is_extra and files.get(key)):
                files.setdefault(key, []).append((each, owner))
    return files


def make_rows(record: PackRecord, submissions: list[Submission], owners: Owners) -> list[Row]:
    """The rows in the order of the class list, then the files of nobody on it."""
    files = _by_owner(record, submissions, owners)
    codes = {place: code for code in record.current for place in record.groups[code].pupils}
    names = {
        key: record.pupils[key].name if isinstance(key, int) else found[0][1].name if found else key
        for key, found in files.items()
    }
    namesakes, out_of = Counter(names.values()), record.edition.scheme.out_of
    rows = []
    for key, found in files.items():
        code = found[0][1].code if found else codes[key] if isinstance(key, int) else key
        is_namesake = isinstance(key, int) and namesakes[names[key]] > 1
        name = f"{names[key]} ({code})" if is_namesake else names[key]
        if not found:
            rows.append(Row(name, code, "", {}, out_of, (words("marking.notes.nothing"),)))
        marked = sum(bool(each.verdicts) for each, _ in found)
        is_unnamed = key == code
        several = "marking.notes.one_of_codes" if is_unnamed else "marking.notes.one_of_pupils"
        for each, owner in found:
            said = " ".join(filter(None, (each.note, *owner.notes)))
            notes = [said] if said else []
            if marked > 1 and each.verdicts:
                notes.append(words(several, count=marked, code=code))
            scheme = (each.edition or record.edition).scheme
            tasks = dict(zip((task.title for task in scheme.tasks), each.verdicts, strict=False))
            pupil, file = owner.name if is_unnamed else name, each.file.name
            rows.append(Row(pupil, code, file, tasks, scheme.out_of, tuple(notes), (key, pupil)))
    return rows


def counted(rows: list[Row]) -> list[Row]:
    """Each pupil's best marked row, so that a second file does not count twice."""
    best: dict[object, Row] = {}
    for row in sorted(rows, key=lambda row: -(row.score or 0)):
        if row.tasks:
            best.setdefault(row.whose, row)
    return list(best.values())


def class_figures(rows: list[Row]) -> tuple[float, int, int]:
    """The mean score, what it is out of, and how many have full marks.

    Editions may be out of different totals, so each score is scaled to the largest.
    """
    out_of = max(row.out_of for row in rows)
    average = mean((row.score or 0) * out_of / row.out_of for row in rows)
    return average, out_of, sum(row.score == row.out_of for row in rows)


def common_mistakes(rows: list[Row]) -> dict[tuple[str, str], list[Row]]:
    """Who made each kind of mistake in each task, the most common first."""
    found: dict[tuple[str, str], list[Row]] = {}
    for row in counted(rows):
        for title, verdict in row.tasks.items():
            for mistake in verdict.mistakes:
                found.setdefault((title, mistake.kind), []).append(row)
    return dict(sorted(found.items(), key=lambda item: -len(item[1])))
