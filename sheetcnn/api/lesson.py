"""A lesson and a class become a pack."""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path
from typing import Unpack

from sheetcnn.api.classes import ClassList, Columns, Made, Progress, make_pack, read_pupils
from sheetcnn.errors import SheetcnnError
from sheetcnn.files import on_disk, safe_name, writing_folder
from sheetcnn.lessons.check import Identity
from sheetcnn.lessons.documents import Documents
from sheetcnn.lessons.lesson import load_lesson
from sheetcnn.lessons.pack import Pack
from sheetcnn.lessons.scheme import scheme_from_stored_lesson
from sheetcnn.lessons.script import LENGTHS, Period
from sheetcnn.lessons.starter import lesson_workbook
from sheetcnn.packs.pack_file import load_pack, pack_json
from sheetcnn.packs.record import CATCH_UP, PACK_FILE, SOLUTION, fingerprint
from sheetcnn.scene.options import PICTURE_OPTIONS, Options, Picture, chosen
from sheetcnn.spreadsheet.write import FORMATS, save
from sheetcnn.topics.topic import Choices, Numbers


def _workbooks(pack: Pack) -> Iterator[tuple[str, Numbers, Identity, int | None]]:
    """Each one's path, numbers, identity and tasks done."""
    lesson, ending = pack.lesson, pack.format
    for each in pack.variants if lesson.period.laptops else ():
        yield f"pupils/{each.file}", each.numbers, pack.identity(each.code, each.names), 0
    yield f"teacher/solution.{ending}", lesson.standard, pack.identity(SOLUTION), None
    for done, task in enumerate(lesson.tasks, 1):
        name = f"teacher/{CATCH_UP}{done}-{safe_name(task.title)}-done.{ending}"
        yield name, lesson.standard, pack.identity(f"{CATCH_UP}{done}"), done


def _check_replaceable(folder: Path, earlier: dict[str, str], new: dict[str, str]) -> None:
    """Refuse to replace or remove a file unless it is exactly as a pack wrote it."""
    for name in sorted(earlier | new):
        path = folder / on_disk(name)
        if path.is_file() and fingerprint(path) not in (earlier.get(name), new.get(name)):
            cause = (
                "has changed since the pack was made" if name in earlier else "is not this pack's"
            )
            raise SheetcnnError(
                f"{folder / name} {cause}, and may hold someone's work. "
                "Move it out of the pack, or use -o."
            )


def lesson(
    name: str | Path = "relu-pool",
    output: str | Path | None = None,
    *,
    picture: Picture = None,
    class_list: ClassList = None,
    names: Columns = None,
    encoding: str | None = None,
    copies: int | None = None,
    group_size: int | None = None,
    seed: int | None = None,
    format: str = "ods",
    separator: str = ",",
    paper: str = "a4",
    minutes: int = 40,
    without_laptops: bool = False,
    large_print: bool = False,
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
    if minutes not in LENGTHS:
        raise SheetcnnError(f"--minutes is {minutes}. Use 30, 40 or 60.")
    is_remade = (folder / PACK_FILE).is_file()
    if is_remade and not force:
        raise SheetcnnError(f"{folder} already holds a pack. Add --force to replace it, or use -o.")
    earlier = load_pack(folder, scheme_from_stored_lesson) if is_remade else None
    pupils, class_summary = read_pupils(class_list, copies, names, encoding)
    loaded = load_lesson(name, Choices(picture, options), Period(minutes, not without_laptops))
    pack = make_pack(
        loaded,
        pupils,
        earlier,
        seed=seed,
        group_size=group_size,
        paper=paper,
        format=format,
        separator=separator,
    )
    documents, workbooks = Documents(pack, large_print), list(_workbooks(pack))
    old_files = pack.record.files
    # Typst works outside Python's lock, so the PDFs are made while the rest is.
    with (
        writing_folder(folder, force, map(on_disk, old_files)) as draft,
        ThreadPoolExecutor(2) as printer,
    ):
        pdfs = {path: printer.submit(draw) for path, draw in documents.pdfs().items()}
        files = [*(each[0] for each in workbooks), *pdfs, PACK_FILE]
        for count, (path, numbers, identity, done) in enumerate(workbooks, 1):
            save(lesson_workbook(loaded, numbers, identity, done), [draft / on_disk(path)])
            if progress:
                progress(count, len(files))
        for path, pdf in pdfs.items():
            (draft / path).parent.mkdir(exist_ok=True)
            (draft / path).write_bytes(pdf.result())
        written = {path: fingerprint(draft / on_disk(path)) for path in files[:-1]}
        _check_replaceable(folder, old_files, written)
        stored = pack_json(replace(pack.record, files=written))
        (draft / PACK_FILE).write_text(stored, encoding="utf-8", newline="\n")
    if progress:
        progress(len(files), len(files))
    return Made(folder, [folder / on_disk(path) for path in files], documents.notes, class_summary)
