"""Who a pack or a worksheet is for."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

from sheetcnn.errors import SheetcnnError
from sheetcnn.lessons.lesson import Lesson
from sheetcnn.lessons.pack import STANDARD, Pack, Variant, pack_id, variants
from sheetcnn.limits import MAX_PUPILS
from sheetcnn.paper.pdf import PAPERS

ClassList = str | Path | Sequence[str] | None
Progress = Callable[[int, int], None]  # steps done, and steps in all


@dataclass(frozen=True)
class Made:
    folder: Path
    files: list[Path]
    notes: list[str]  # for the teacher


def read_pupils(class_list: ClassList, copies: int | None) -> list[str] | int:
    """Their names, or how many unnamed variants to make: 0 for the standard numbers alone."""
    if class_list is not None and copies is not None:
        raise SheetcnnError("--class and --copies both say how many to make. Leave one out.")
    if isinstance(class_list, str | Path):
        from sheetcnn import catalogue
        from sheetcnn.tables.class_list import read_class_list

        is_sample = class_list == "class" and not Path(class_list).is_file()
        read = read_class_list(catalogue.built_in("samples")["class"] if is_sample else class_list)
        class_list = [pupil.name for pupil in read.pupils]
    count = copies if class_list is None else len(class_list)
    if count is not None and not 1 <= count <= MAX_PUPILS:
        raise SheetcnnError(f"That is {count:,} pupils. Ask for 1 to {MAX_PUPILS:,} at a time.")
    return (count or 0) if class_list is None else list(class_list)


def deal(
    lesson: Lesson,
    pupils: list[str] | int,
    seed: int,
    paper: str,
    group_size: int = 1,
    **settings: str,
) -> Pack:
    if paper not in PAPERS:
        raise SheetcnnError(f"--paper is {paper}. Use {' or '.join(PAPERS)}.")
    if seed < 0:
        raise SheetcnnError(f"--seed is {seed}. Use 0 or more.")
    if not 1 <= group_size <= 10:
        raise SheetcnnError(f"--group-size is {group_size}. Use 1 to 10.")
    if isinstance(pupils, int):
        pupils *= group_size  # --copies counts variants
    dealt = list(variants(lesson, seed, pupils, group_size)) or [
        Variant(STANDARD, 0, (), lesson.standard)
    ]
    return Pack(pack_id(lesson, seed), lesson, dealt, seed, group_size, paper=paper, **settings)
