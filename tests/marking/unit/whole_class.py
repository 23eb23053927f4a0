"""A made-up class works through a unit in Calc, and its gradebook is compared with the truth.

    python -m tests.marking.unit.whole_class FOLDER [PUPILS]

The truth is counted here from what each pupil was told to type and from the key, without any of the
marking code. `test_whole_class.py` runs a small class through a short unit.
"""

import csv
import random
import re
import shutil
import sys
from collections import Counter
from pathlib import Path

import sheetcnn
from sheetcnn.spreadsheet.addresses import address, area_name
from sheetcnn.spreadsheet.filling import typed_formulas
from tests.helpers.answers import entries, questions_of
from tests.helpers.applications import libreoffice, stored_values, work_in_calc
from tests.helpers.packs import open_pack

# The first pupils have parts to play. The last one joins late, and the others work at random.
DILIGENT, COPIER, SWAPPER, OTHER_SWAPPER, BORROWER = range(5)
TYPED_MARKS = {OTHER_SWAPPER: 7.5, BORROWER: 3}  # the teacher's, for the first lesson
TASK_MARKS = {"right": 2, "first cell only": 1, "pasted": 0, "left out": 0}


def name_of(pupil):
    return f"Pupil {'ABCDEFGHIJ'[pupil // 10]}{'abcdefghij'[pupil % 10]}x"


def value_of(text):
    return float(text.replace("−", "-").replace(",", "").rstrip("%"))


def calculated(formula, texts):
    sum_ = re.sub(r"\{(\d+)\}", lambda found: f"({value_of(texts[int(found[1])])})", formula)
    functions = {"MAX": max, "MIN": min, "ABS": abs, "INT": lambda x: x // 1}
    return eval(re.sub(r"(?<![<>])=", "==", sum_).replace("<>", "!="), functions)


def winner(box, texts):
    """The label with the highest of the scores before it, or None if they tie."""
    scores = list(map(value_of, texts[: len(box.options)]))
    return box.options[scores.index(max(scores))][0] if scores.count(max(scores)) == 1 else None


def words_of(option):
    return re.sub(r"^[A-H]\) ", "", option)


def key_of(question):
    return [words_of(box.right) for box in question.boxes]


def earned(question, texts):
    """The marks for answers that are spelt as a key spells them."""
    if question.demands:
        met = all(calculated(f"({x.formula}){x.test}", texts) for x in question.demands)
        return question.marks if met else 0
    right = 0
    for box, text in zip(question.boxes, texts, strict=True):
        if text == words_of(box.right):
            right += 1
        elif box.follows and box.options:
            right += text == winner(box, texts)
        elif box.follows and len(set(texts)) > 1:
            margin = 0.5 if text.endswith("%") else 0.005
            right += abs(calculated(box.follows, texts) - value_of(text)) <= max(margin, box.within)
    return question.marks * right // len(texts)


def attempt(question, skill, rng):
    """Each box is right, or wrong, or follows from an earlier slip."""
    if question.demands:
        return key_of(question) if rng.random() < skill else ["1"] * len(question.boxes)
    texts = []
    for box, right in zip(question.boxes, key_of(question), strict=True):
        unit = "%" if right.endswith("%") else ""
        if rng.random() < skill:
            has_slipped = box.follows and texts != key_of(question)[: len(texts)]
            if has_slipped and box.options:
                right = winner(box, texts) or right
            elif has_slipped:
                right = f"{calculated(box.follows, texts):.2f}{unit}"
            texts.append(right)
        elif box.options:
            texts.append(rng.choice([words_of(x[0]) for x in box.options if x[0] != box.right]))
        else:
            texts.append(f"{value_of(right) + rng.choice([3, 7, 20]):.10g}{unit}")
    return texts


def copied(mine, theirs):
    """A neighbour's answers. A statement is copied to its own row, and an option by its words."""
    by_label = dict(zip((box.label for box in theirs.boxes), key_of(theirs), strict=True))
    is_listed = len(by_label) == len(mine.boxes) and {x.label for x in mine.boxes} == set(by_label)
    return [by_label[box.label] for box in mine.boxes] if is_listed else key_of(theirs)


def as_typed(box, text, rng):
    """One of the ways in which pupils enter this answer."""
    if box.options:
        spellings = next((x for x in box.options if words_of(x[0]) == text), [text])
        return rng.choice(spellings)
    plain = text.replace("−", "-")
    if "," in text or "%" in text:
        return plain
    return rng.choice([text, plain, plain, f" {plain} ", plain.replace(".", ","), f"={plain}+0"])


class Lesson:
    """One pack, and the work that pupils do in it."""

    def __init__(self, folder, pupils, rng):
        self.folder, self.rng, self.pack = folder, rng, open_pack(folder)
        self.tasks = self.pack.lesson.tasks
        by_name = {variant.names[0]: variant for variant in self.pack.variants}
        self.variants = {pupil: by_name[name_of(pupil)] for pupil in pupils}
        self.questions = {p: questions_of(folder, x.code) for p, x in self.variants.items()}
        self.blocks = self.pack.lesson.topic.workbook(self.pack.lesson.standard).named()
        self.out_of = 2 * len(self.tasks) + sum(x.marks for x in self.questions[pupils[0]].values())

    def starter(self, pupil):
        return self.folder / "pupils" / self.variants[pupil].file

    def formulas(self, ways):
        """The steps and the marks for doing each task in that way. None leaves it untouched."""
        steps, marks = [], 0
        for task, way in zip(self.tasks, ways, strict=True):
            if way is None:
                continue
            block = self.blocks[task.block]
            sheet, area = block.cells.sheet, area_name(*block.cells.bounds)
            typed = list(typed_formulas(block, self.pack.dialect).items())
            if way == "first cell only" and block.cells.rows.size == 1:
                way = "right"
            steps += [["add_sheet", sheet]] if task.new_sheet else []
            for place, formula in {"left out": [], "first cell only": typed[:1]}.get(way, typed):
                steps.append(["type", sheet, address(*place), formula])
            if way in ("right", "pasted") and len(typed) < block.cells.rows.size:
                steps.append(["fill", sheet, area])
            steps += [["paste_values", sheet, area]] if way == "pasted" else []
            marks += TASK_MARKS[way]
        return steps, marks

    def answers(self, questions, texts, is_catch_up=False):
        """The steps and the marks for entering these texts, which are by question."""
        typed = {
            number: [as_typed(*x, self.rng) for x in zip(questions[number].boxes, own, strict=True)]
            for number, own in texts.items()
        }
        steps = [["type", "Answers", *each] for each in entries(questions, typed, is_catch_up)]
        return steps, sum(earned(questions[number], own) for number, own in texts.items())

    def work(self, questions, ways, texts, is_catch_up=False):
        formulas, answers = self.formulas(ways), self.answers(questions, texts, is_catch_up)
        return formulas[0] + answers[0], formulas[1] + answers[1]

    def asked(self, page, workbook):
        """The questions for someone with one pupil's page and another's workbook."""
        return {
            number: each if each.about == "page" else self.questions[workbook][number]
            for number, each in self.questions[page].items()
        }

    def all_right(self, page, workbook):
        questions = self.asked(page, workbook)
        texts = {number: key_of(each) for number, each in questions.items()}
        return self.work(questions, ["right"] * len(self.tasks), texts)

    def copy(self, pupil, neighbour):
        mine, theirs = self.questions[pupil], self.questions[neighbour]
        ways = ["left out" if task.discover else "right" for task in self.tasks]
        return self.work(mine, ways, {n: copied(mine[n], theirs[n]) for n in mine})

    def at_random(self, pupil):
        rng, questions = self.rng, self.questions[pupil]
        skill = rng.uniform(0.3, 0.95)
        ways = [
            "right" if rng.random() < skill else rng.choice([*TASK_MARKS][1:]) for _ in self.tasks
        ]
        tried = [n for at, n in enumerate(questions) if at == 0 or rng.random() < 0.9]
        return self.work(questions, ways, {n: attempt(questions[n], skill, rng) for n in tried})

    def in_two_files(self, pupil):
        """The first task and half the answers in their own file, and the rest in a catch-up."""
        own, later = self.questions[pupil], self.asked(pupil, "standard")
        numbers, rest = list(own), len(self.tasks) - 1
        first = self.work(own, ["right"] + [None] * rest, {n: key_of(own[n]) for n in numbers[::2]})
        texts = {n: key_of(later[n]) for n in numbers[1::2]}
        steps, marks = self.work(later, [None] + ["right"] * rest, texts, is_catch_up=True)
        return first, ([*steps, ["type", "Answers", "D5", self.variants[pupil].code]], marks)


class Course:
    def __init__(self, folder, size, unit="school"):
        self.folder, self.size, self.unit_name = folder, size, unit
        self.unit, self.out = folder / "unit", folder / "marks"
        self.rng, self.seen = random.Random(size), Counter()
        self.truth, self.out_of = {}, {}  # by column; the first then by pupil
        self.jobs, self.copies, self.waiting = [], [], []
        self.compared, self.differences = 0, []

    def class_list(self, pupils):
        rows = [f"{name_of(p)},{7000 + p},p{p}@school.example" for p in pupils]
        path = self.folder / "class.csv"
        path.write_text("\n".join(["Name,ID,Email", *rows]), encoding="utf-8")
        return path

    def make_unit(self, count):
        self.pupils = list(range(count))
        listed = self.class_list(self.pupils)
        sheetcnn.unit(self.unit_name, self.unit, class_list=listed, seed=1, force=True)

    def upload(self, week, pupil, source):
        """Its place in Moodle's download."""
        folder = self.folder / f"week {week}/{name_of(pupil)}_{pupil + 11}_assignsubmission_file"
        folder.mkdir(parents=True, exist_ok=True)
        return folder / source.name

    def hand_in(self, week, column, pupil, source, work):
        path = self.upload(week, pupil, source).with_suffix(self.rng.choice([".ods", ".xlsx"]))
        self.jobs.append((source, [*work[0], ["save", path]]))
        marks = self.truth.setdefault(column, {})
        marks[pupil] = marks.get(pupil, 0) + work[1]
        self.seen[f"saved as {path.suffix}"] += 1
        return path

    def teach(self, week, column):
        lesson = Lesson(self.unit / column, self.pupils, self.rng)
        lesson.questions["standard"] = questions_of(lesson.folder, "standard")
        self.out_of[column], paths = lesson.out_of, {}
        for pupil in self.pupils:
            source, luck = lesson.starter(pupil), self.rng.random() if pupil > BORROWER else 1
            if pupil == DILIGENT and column.endswith("relu-pool"):
                work, later = lesson.in_two_files(pupil)
                (catch_up,) = lesson.folder.glob("teacher/catch-up-1-*")
                self.waiting.append((week + 1, column, pupil, catch_up, later))
                self.seen["catch-up"] += 1
            elif pupil == DILIGENT:
                work = lesson.all_right(pupil, pupil)
            elif pupil == COPIER:
                work = lesson.copy(pupil, DILIGENT)
            elif week == 2 and pupil in (SWAPPER, OTHER_SWAPPER):
                other = SWAPPER + OTHER_SWAPPER - pupil
                source, work = lesson.starter(other), lesson.all_right(pupil, other)
                self.seen["swapped"] += 1
            elif week == 1 and pupil == BORROWER:  # a finished file that is not theirs gets ?
                self.copies.append((paths[DILIGENT], self.upload(week, pupil, paths[DILIGENT])))
                self.seen["borrowed"] += 1
                continue
            elif luck < 0.06 or (week, pupil) == (1, OTHER_SWAPPER):
                self.seen["absent"] += 1
                continue
            elif luck < 0.11 or (week, pupil) == (1, SWAPPER):
                self.jobs.append((source, [["save", self.upload(week, pupil, source)]]))
                self.seen["untouched"] += 1
                continue
            elif luck < 0.16:
                self.waiting.append((week + 1, column, pupil, source, lesson.at_random(pupil)))
                self.seen["a week late"] += 1
                continue
            else:
                work = lesson.at_random(pupil)
            paths[pupil] = self.hand_in(week, column, pupil, source, work)

    def type_marks(self, column):
        """The teacher types into the gradebook, in Calc."""
        path = self.out / "gradebook.xlsx"
        at = {text: place for place, text in stored_values(path)["Gradebook"].items()}
        steps = [
            ["type", "Gradebook", address(at[name_of(p)][0], at[column][1]), mark]
            for p, mark in TYPED_MARKS.items()
        ]
        self.jobs.append((path, [*steps, ["save", self.folder / "typed.xlsx"]]))
        self.copies.append((self.folder / "typed.xlsx", path))
        self.truth[column] |= TYPED_MARKS

    def resit(self, week):
        """One does better than in the test, and one worse."""
        pupils, folder = [DILIGENT, COPIER], self.unit / "resit"
        sheetcnn.lesson("school-test", folder, class_list=self.class_list(pupils), seed=2)
        lesson = Lesson(folder, pupils, self.rng)
        self.hand_in(week, "resit", DILIGENT, lesson.starter(DILIGENT), lesson.at_random(DILIGENT))
        self.hand_in(
            week, "resit", COPIER, lesson.starter(COPIER), lesson.all_right(COPIER, COPIER)
        )

    def true_row(self, pupil):
        row = {column: marks.get(pupil) for column, marks in self.truth.items()}
        counted = {**row, "resit": None}
        if row.get("resit") is not None:
            counted["test"] = max(row["resit"], row["test"] or 0)
        found = [mark for mark in counted.values() if mark is not None]
        return row | {"total": sum(found) if found else None, "out_of": sum(self.out_of.values())}

    def compare(self, where, rows):
        assert [row["pupil"] for row in rows] == list(map(name_of, self.pupils))
        for pupil, row in enumerate(rows):
            for column, true in self.true_row(pupil).items():
                self.compared += 1
                if (None if row[column] in ("", None) else float(row[column])) != true:
                    self.differences.append((where, row["pupil"], column, row[column], true))

    def mark(self, week):
        """The week's work is done and marked. Its zip is then deleted."""
        for late in [each for each in self.waiting if each[0] == week]:
            self.hand_in(*late)
        work_in_calc(self.jobs, recalculate=False)
        for source, target in self.copies:
            shutil.copy(source, target)
        self.jobs, self.copies, folder = [], [], self.folder / f"week {week}"
        download = Path(shutil.make_archive(folder, "zip", folder))
        sheetcnn.mark(self.unit, download, self.out)
        download.unlink()
        shutil.rmtree(folder)
        with (self.out / "gradebook.csv").open(encoding="utf-8-sig", newline="") as stream:
            self.compare(f"week {week}", list(csv.DictReader(stream)))

    def recalculated_rows(self):
        cells = libreoffice([self.out / "gradebook.xlsx"], self.folder / "calc")[0]["Gradebook"]
        rows = {text: row for (row, column), text in cells.items() if column == 0}
        headings = {text: column for (row, column), text in cells.items() if row == rows["pupil"]}
        return [
            {x.replace(" ", "_"): cells.get((rows[name_of(p)], at)) for x, at in headings.items()}
            for p in self.pupils
        ]

    def run(self, say=print):
        self.make_unit(self.size - 1)
        columns = [*sorted(path.name for path in self.unit.glob("[0-9]-*")), "test"]
        for week, column in enumerate(columns, 1):
            if week == 2:
                self.make_unit(self.size)
                self.type_marks(columns[0])
            self.teach(week, column)
            self.mark(week)
            say(f"{column}: {len(self.differences)} differences so far")
        self.before_resit = {p: self.true_row(p)["total"] for p in (DILIGENT, COPIER)}
        self.resit(len(columns) + 1)
        self.mark(len(columns) + 1)
        self.compare("gradebook.xlsx", self.recalculated_rows())
        return self


def main(folder, size=40):
    Path(folder).mkdir(parents=True)
    course = Course(Path(folder).resolve(), int(size)).run()
    print(dict(course.seen), *course.differences, sep="\n")
    print(f"{len(course.differences)} of {course.compared} cells differ from the truth.")
    print("Column, the copier's marks, the marks of the pupil who did the work:")
    for column in course.out_of:
        print(column, course.truth[column][COPIER], course.truth[column][DILIGENT])
    return bool(course.differences)


if __name__ == "__main__":
    sys.exit(main(*sys.argv[1:]))
