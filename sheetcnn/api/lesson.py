"""A lesson and a class become a pack."""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Unpack

from sheetcnn.api.classes import ClassList, Made, Progress, deal, read_pupils
from sheetcnn.errors import SheetcnnError
from sheetcnn.files import safe_name, writing_folder
from sheetcnn.lessons import pages
from sheetcnn.lessons.check import Identity
from sheetcnn.lessons.lesson import load_lesson
from sheetcnn.lessons.models.base import Choices, Numbers
from sheetcnn.lessons.pack import (
    CATCH_UP,
    PACK_FILE,
    SOLUTION,
    Pack,
    earlier_files,
    fingerprint,
    pack_json,
)
from sheetcnn.lessons.starter import lesson_workbook
from sheetcnn.scene import PICTURE_OPTIONS, Options, Picture, chosen
from sheetcnn.spreadsheet.write import FORMATS, save


def _workbooks(pack: Pack) -> Iterator[tuple[str, Numbers, Identity, int | None]]:
    """Each one's path, numbers, identity and tasks done."""
    lesson, ending = pack.lesson, pack.format
    for variant in pack.variants:
        yield f"pupils/{pack.file_name(variant)}", variant.numbers, pack.identity(variant), 0
    yield f"teacher/solution.{ending}", lesson.standard, Identity(pack.id, SOLUTION), None
    for done, task in enumerate(lesson.tasks, 1):
        name = f"teacher/{CATCH_UP}{done}-{safe_name(task.title)}-done.{ending}"
        yield name, lesson.standard, Identity(pack.id, f"{CATCH_UP}{done}"), done


def lesson(
    name: str | Path = "relu-pool",
    output: str | Path | None = None,
    *,
    picture: Picture = None,
    class_list: ClassList = None,
    copies: int | None = None,
    group_size: int = 1,
    seed: int = 0,
    format: str = "ods",
    separator: str = ",",
    paper: str = "a4",
    force: bool = False,
    progress: Progress | None = None,
    **options: Unpack[Options],
) -> Made:
    """Write the pack into the folder `output`, which is named after the lesson unless given.

    Of the `options`, it takes the picture's and `palette`; the lesson file sets the network.
    """
    folder, options = Path(output or Path(name).stem), chosen(options)
    if others := options.keys() - {*PICTURE_OPTIONS, "palette"}:
        raise SheetcnnError(f"{min(others)} is set by the lesson. Edit a copy of its file.")
    if format not in FORMATS:
        raise SheetcnnError(f"--format is {format}. Use ods or xlsx.")
    if separator not in (",", ";"):
        raise SheetcnnError(f'--separator is "{separator}". Use "," or ";".')
    if (folder / PACK_FILE).is_file() and not force:
        raise SheetcnnError(f"{folder} already holds a pack. Add --force to replace it, or use -o.")
    pupils = read_pupils(class_list, copies)
    loaded = load_lesson(name, Choices(picture, options))
    pack = deal(loaded, pupils, seed, paper, group_size, format=format, separator=separator)
    workbooks = list(_workbooks(pack))
    # Typst works outside Python's lock, so the PDFs are made while the rest is.
    with (
        writing_folder(folder, force, earlier_files(folder)) as draft,
        ThreadPoolExecutor(2) as printer,
    ):
        board = pages.board_steps(pack)
        pdfs = {"teacher/board.pdf": printer.submit(pages.board_pdf, pack, board)} if board else {}
        papers = pages.set_papers(pack)
        loaded.table.finish()
        pdfs["teacher/answer-key.pdf"] = printer.submit(pages.key_pdf, papers)
        pdfs["pupils/worksheet.pdf"] = printer.submit(pages.worksheet_pdf, papers)
        names = [*(each[0] for each in workbooks), *pdfs, PACK_FILE]
        for count, (path, numbers, identity, done) in enumerate(workbooks, 1):
            save(lesson_workbook(loaded, numbers, identity, done), [draft / path])
            if progress:
                progress(count, len(names))
        for path, pdf in pdfs.items():
            (draft / path).write_bytes(pdf.result())
        written = {path: fingerprint(draft / path) for path in names if path != PACK_FILE}
        (draft / PACK_FILE).write_text(pack_json(pack, written), encoding="utf-8", newline="\n")
    if progress:
        progress(len(names), len(names))
    return Made(folder, [folder / path for path in names], papers.notes)
