"""A lesson file, parsed into types. docs/lesson-files.md describes it."""

import re
from dataclasses import dataclass
from importlib import import_module
from pathlib import Path
from pkgutil import iter_modules
from typing import Annotated

from sheetcnn import catalogue, exercises
from sheetcnn.errors import SheetcnnError
from sheetcnn.exercises.facts import Text
from sheetcnn.exercises.item import Item, between, read_record
from sheetcnn.exercises.tasks import Task
from sheetcnn.exercises.words import Words
from sheetcnn.files import safe_name
from sheetcnn.spreadsheet.dependencies import dependants
from sheetcnn.toml_table import Table, read_toml
from sheetcnn.topics.kinds import import_topic_exercises, open_topic
from sheetcnn.topics.topic import Choices, Numbers, Topic

FORMAT = 1


def read_item(table: Table) -> Item:
    for module in iter_modules(exercises.__path__, f"{exercises.__name__}."):
        import_module(module.name)
    if table.get("kind") not in [*Item.kinds]:
        import_topic_exercises()
    return read_record(Item.kinds[table.choice("kind", sorted(Item.kinds))], table, table=table)


Items = Annotated[tuple[Item, ...], lambda table, key: tuple(map(read_item, table.tables(key)))]


@dataclass(frozen=True, eq=False)
class Section:
    title: str
    item: Items = ()
    minutes: Annotated[int, between(0, 600)] = 0
    teacher: Text = Text()  # what the plan says
    new_page: bool = False
    together: bool = False  # on one page


@dataclass(frozen=True, eq=False)
class Script:
    """Everything in a lesson file but its workbook and its shared words."""

    title: str
    section: tuple[Section, ...]
    description: str = ""
    language: str = "en"
    file: str = "workbook"  # the name of the pupils' workbook
    aims: tuple[Text, ...] = ()
    mistakes: tuple[Text, ...] = ()
    board: Items = ()


@dataclass(frozen=True, eq=False)
class Lesson:
    name: str  # of its file
    script: Script
    words: Words
    topic: Topic
    standard: Numbers
    all_tasks: list[Task]

    @property
    def file(self) -> str:
        return safe_name(self.script.file) or "workbook"

    @property
    def tasks(self) -> list[Task]:
        """Those that are checked and marked."""
        return [task for task in self.all_tasks if not task.optional]


def load_lesson(name: str | Path, choices: Choices) -> Lesson:
    path = catalogue.find("lessons", name)
    if re.fullmatch(r"\.(png|jpe?g|hei[cf]|webp|avif|gif|bmp|tiff?)", path.suffix.lower()):
        raise SheetcnnError(f"{name} is a picture, not a lesson. Use --picture {name}.")
    return read_lesson(read_toml(path), choices)


def _checked_tasks(script: Script, topic: Topic, standard: Numbers) -> list[Task]:
    typed = [item for section in script.section for item in section.item if isinstance(item, Task)]
    if not typed:
        return []
    solution, tasks = topic.workbook(standard), list[Task]()
    blocks = solution.named()
    for task in (each.checked(blocks) for each in typed):
        if task.block in (earlier.block for earlier in tasks):
            raise task.table.error(
                "block", f"is {task.block}, as in an earlier task. Choose another."
            )
        added = [blocks[earlier.block] for earlier in tasks if earlier.new_sheet]
        if not task.new_sheet and blocks[task.block] in dependants(solution, added):
            raise task.table.error(
                "new_sheet", "must be true: this task reads a sheet that pupils add."
            )
        tasks.append(task)
    return tasks


def read_lesson(table: Table, choices: Choices, standard: Numbers | None = None) -> Lesson:
    """`standard` is given by a pack of format 1, which keeps its numbers."""
    table.check_format(FORMAT)
    script, words = read_record(Script, table), Words(table.table("words"))
    if not re.fullmatch("[a-zA-Z]{2,3}", script.language):
        raise table.wrong("language", 'a code of two or three letters, such as "fr"')
    if not script.section:
        raise table.wrong("section", "one or more tables, each headed [[section]]")
    topic = open_topic(table.table("workbook"), choices)
    table.finish()
    standard = standard or topic.standard()
    tasks = _checked_tasks(script, topic, standard)
    return Lesson(Path(table.file).stem, script, words, topic, standard, tasks)
