"""The workbooks and PDFs of a pack, shared out among the workers."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import chain

from sheetcnn.files import safe_name
from sheetcnn.lessons.documents import Documents, class_paths, pdf_paths
from sheetcnn.lessons.lesson import Lesson
from sheetcnn.lessons.pack import Pack
from sheetcnn.lessons.pupils_pages import class_files
from sheetcnn.lessons.starter import lesson_workbook
from sheetcnn.packs.handouts import HANDOUT, all_seats, seats
from sheetcnn.packs.record import CATCH_UP, SOLUTION, Identity
from sheetcnn.spreadsheet.write import as_bytes
from sheetcnn.topics.topic import Numbers
from sheetcnn.workers import Workers

Files = dict[str, bytes]  # by their paths in the pack
Ready = Iterator[tuple[str, bytes]]  # each file's path and content, as soon as it is made
_WORKBOOKS_IN_A_CALL = 5
_EARLY_CALLS = 2  # enough to keep a worker busy while the pages are planned
_MOST_GATHERED = 500  # handouts, at 0.6 MB of memory each. A larger class's files are set afresh


@dataclass(frozen=True)
class _Planned:
    """A workbook that is to be made."""

    paths: list[str]
    numbers: Numbers
    identity: Identity
    done: int | None  # how many of its tasks


def _workbooks(pack: Pack) -> Iterator[_Planned]:
    lesson, ending = pack.lesson, pack.format
    for each in pack.variants if lesson.period.laptops else ():
        folders = ["pupils", *(f"{HANDOUT}/{s.folder}" for s in seats(pack.record, each.code))]
        paths = [f"{folder}/{each.file}" for folder in folders]
        yield _Planned(paths, each.numbers, pack.identity(each.code, each.names), 0)
    yield _Planned([f"teacher/solution.{ending}"], lesson.standard, pack.identity(SOLUTION), None)
    for done, task in enumerate([] if lesson.script.test else lesson.tasks, 1):
        name = f"teacher/{CATCH_UP}{done}-{safe_name(task.title)}-done.{ending}"
        yield _Planned([name], lesson.standard, pack.identity(f"{CATCH_UP}{done}"), done)


def _make_workbooks(lesson: Lesson, format: str, planned: list[_Planned]) -> Files:
    files: Files = {}
    for each in planned:
        workbook = lesson_workbook(lesson, each.numbers, each.identity, each.done)
        files |= dict.fromkeys(each.paths, as_bytes(workbook, format))
    return files


def _named(path: str, draw: Callable[[], bytes]) -> Files:
    return {path: draw()}


def paths_of(pack: Pack) -> list[str]:
    """Of all its workbooks and PDFs, with the pupils' workbooks first and the handouts last."""
    paths = [*(path for each in _workbooks(pack) for path in each.paths), *pdf_paths(pack)]
    return sorted(paths, key=lambda path: path.startswith(f"{HANDOUT}/"))


def _each_file(results: Iterator[tuple[int, Files]]) -> Ready:
    return (each for _, files in results for each in files.items())


def _workbook_calls(pack: Pack) -> list[Callable[[], Files]]:
    planned, size = list(_workbooks(pack)), _WORKBOOKS_IN_A_CALL
    batches = (planned[start : start + size] for start in range(0, len(planned), size))
    return [partial(_make_workbooks, pack.lesson, pack.format, each) for each in batches]


def _pupils_pdfs(pack: Pack, drawn: Iterator[tuple[int, Files]]) -> Ready:
    """The handouts, and then the class's files that are made of them."""
    by_call = dict[int, Files]()
    for index, files in drawn:
        by_call[index] = files
        yield from files.items()
    handouts = [each for index in sorted(by_call) for each in by_call[index].values()]
    yield from zip(class_paths(pack), class_files(handouts), strict=True)


class PackFiles:
    """Worker processes start on the workbooks at once, so they are busy while pages are planned."""

    def __init__(self, pack: Pack, workers: Workers) -> None:
        self._pack, self._workers, calls = pack, workers, _workbook_calls(pack)
        self._early, self._later = workers.each(calls[:_EARLY_CALLS]), calls[_EARLY_CALLS:]

    def make(self, documents: Documents) -> Ready:
        """We begin with the PDFs, unless our helpers are threads, which can do nothing else."""
        workers, handouts = self._workers, documents.handouts()
        drawn = workers.each(handouts, unlocked=len(handouts))
        if handouts and len(all_seats(self._pack.record)) <= _MOST_GATHERED:
            for_pupils, others = _pupils_pdfs(self._pack, drawn), documents.for_teacher()
        else:
            for_pupils, others = _each_file(drawn), documents.pdfs()
        calls = [partial(_named, *each) for each in others.items()]
        pdfs = chain(for_pupils, _each_file(workers.each(calls, unlocked=len(calls))))
        workbooks = _each_file(chain(self._early, workers.each(self._later)))
        return chain(pdfs, workbooks) if workers.has_processes else chain(workbooks, pdfs)
