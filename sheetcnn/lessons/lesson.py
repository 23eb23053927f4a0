"""A lesson file, read. docs/lesson-files.md describes it."""

import re
from dataclasses import dataclass
from pathlib import Path

from sheetcnn import catalogue
from sheetcnn.errors import SheetcnnError
from sheetcnn.exercises.tasks import Task, read_task
from sheetcnn.exercises.words import Words
from sheetcnn.files import safe_name
from sheetcnn.spreadsheet.dependencies import dependants
from sheetcnn.spreadsheet.workbook import Workbook
from sheetcnn.toml_table import Table, read_toml
from sheetcnn.topics.kinds import open_topic
from sheetcnn.topics.topic import Choices, Numbers, Topic

FORMAT = 1


@dataclass(frozen=True, eq=False)
class Section:
    title: str
    minutes: int
    teacher: str  # what the plan says
    new_page: bool
    together: bool  # on one page
    items: list[Table]


@dataclass(frozen=True, eq=False)
class Lesson:
    table: Table  # its items are read anew for each pupil, whose numbers they quote
    name: str  # of its file
    title: str
    language: str
    file: str  # the name of the pupils' workbook
    words: Words
    topic: Topic
    standard: Numbers
    sections: list[Section]
    board: list[Table]
    all_tasks: list[Task]

    @property
    def tasks(self) -> list[Task]:
        """Those that are checked and marked."""
        return [task for task in self.all_tasks if not task.optional]


def _depends(solution: Workbook, name: str, sources: list[str]) -> bool:
    blocks = solution.named()
    return blocks[name] in dependants(solution, [blocks[source] for source in sources])


def load_lesson(name: str | Path, choices: Choices) -> Lesson:
    path = catalogue.find("lessons", name)
    if re.fullmatch(r"\.(png|jpe?g|hei[cf]|webp|avif|gif|bmp|tiff?)", path.suffix.lower()):
        raise SheetcnnError(f"{name} is a picture, not a lesson. Use --picture {name}.")
    return read_lesson(read_toml(path), choices)


def read_lesson(table: Table, choices: Choices, standard: Numbers | None = None) -> Lesson:
    """`standard` is given by a pack, which keeps its numbers."""
    table.check_format(FORMAT)
    title = table.text("title")
    table.text("description", "")
    language = table.text("language", "en")
    if not (2 <= len(language) <= 3 and language.isascii() and language.isalpha()):
        raise table.wrong("language", 'a code of two or three letters, such as "fr"')
    topic = open_topic(table.table("workbook"), choices)
    standard = standard or topic.standard()
    sections = [
        Section(
            section.text("title"),
            section.whole("minutes", 0, low=0, high=600),
            section.text("teacher", ""),
            section.flag("new_page"),
            section.flag("together"),
            section.tables("item"),
        )
        for section in table.tables("section")
    ]
    if not sections:
        raise table.wrong("section", "one or more tables, each headed [[section]]")
    items = [item for section in sections for item in section.items if item.get("kind") == "task"]
    blocks = topic.blocks(standard) if items else {}
    tasks: list[Task] = []
    for item in items:
        task = read_task(item, blocks)
        if task.block in (earlier.block for earlier in tasks):
            raise item.error("block", f"is {task.block}, as in an earlier task. Choose another.")
        added = [earlier.block for earlier in tasks if earlier.new_sheet]
        if added and not task.new_sheet and _depends(topic.workbook(standard), task.block, added):
            raise item.error("new_sheet", "must be true: this task reads a sheet that pupils add.")
        tasks.append(task)
    file = safe_name(table.text("file", "workbook")) or "workbook"
    words = Words(table.table("words"))
    return Lesson(
        table,
        Path(table.file).stem,
        title,
        language,
        file,
        words,
        topic,
        standard,
        sections,
        table.tables("board"),
        tasks,
    )
