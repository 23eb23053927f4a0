"""Notes on questions that ask for a number before the pupil's workbook can show it."""

from collections.abc import Iterator

from sheetcnn.exercises.laptop import ReadOff
from sheetcnn.language.placeholders import PLACEHOLDER
from sheetcnn.lessons.lesson import Lesson
from sheetcnn.spreadsheet.dependencies import dependants


def early_reads(lesson: Lesson) -> Iterator[str]:
    """A note for each `read-off` whose answer follows from a task that comes after it."""
    waiting = lesson.all_tasks
    for item in (item for section in lesson.sections for item in section.item):
        waiting = [task for task in waiting if task.table is not item.table]
        if not isinstance(item, ReadOff):
            continue
        names = (name for answer in item.ask.values() for name in PLACEHOLDER.findall(answer))
        asked = lesson.secret & {name.rpartition(".")[0] for name in names}
        if not (asked and waiting):
            continue
        # Overview and Trace are as they stand by then, and may not have what is asked for.
        solution = lesson.topic.workbook(lesson.standard, {task.block for task in waiting})
        blocks = solution.named()
        for task in waiting:
            needing = [blocks[task.block], *dependants(solution, [blocks[task.block]])]
            if asked & {block.name for block in needing} or asked - blocks.keys():
                problem = (
                    f"needs the task {task.block}, which comes later. Until pupils have done that, "
                    "their workbooks show other numbers than the key. Move it after the task."
                )
                yield str(item.table.error("ask", problem))
                break
