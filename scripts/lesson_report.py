"""For whoever writes a lesson: its minutes and its sides in each of its six forms.

python scripts/lesson_report.py NAME_OR_FILE...
"""

import sys
from itertools import product

from sheetcnn.api.classes import make_pack
from sheetcnn.lessons.documents import Documents
from sheetcnn.lessons.key import timed_parts
from sheetcnn.lessons.lesson import load_lesson
from sheetcnn.lessons.script import LENGTHS, Period
from sheetcnn.paper.fitting import fitting_size, sides_filled
from sheetcnn.topics.topic import Choices


def report(name: str, period: Period) -> str:
    pack = make_pack(load_lesson(name, Choices(), period), 0)
    documents = Documents(pack)
    copy = documents.papers[0].worksheet
    size = fitting_size(documents.common, copy, "a4")
    sides = sides_filled(documents.common, copy, size, "a4")
    parts = ", ".join(f"{part.section.title} {part.minutes:.1f}" for part in timed_parts(pack))
    return (
        f"{name}, {period.minutes} minutes {'with' if period.laptops else 'without'} laptops: "
        f"takes {documents.minutes:.1f}, {sides:.2f} sides at {size} pt\n    {parts}"
    )


if __name__ == "__main__":
    for name, laptops, minutes in product(sys.argv[1:], (True, False), LENGTHS):
        print(report(name, Period(minutes, laptops)))
