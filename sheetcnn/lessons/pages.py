"""The worksheet, its key and the board pages: one list of exercises, printed three ways."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from itertools import accumulate
from typing import Any

import numpy as np

from sheetcnn.exercises.base import Context, Exercise
from sheetcnn.exercises.facts import Facts
from sheetcnn.lessons.item_kinds import make_exercise
from sheetcnn.lessons.pack import Pack, Variant
from sheetcnn.paper.elements import Answer, rich
from sheetcnn.paper.pdf import render, render_copies, unprintable, without_answers


@dataclass(frozen=True, eq=False)
class Paper:
    """One variant's exercises, ready to print."""

    variant: Variant
    page: dict[str, Any]
    answers: dict[int, str]  # in short, by exercise number


@dataclass(frozen=True, eq=False)
class Papers:
    pack: Pack
    standard: Paper
    each: list[Paper]  # of the pack's variants
    teacher: dict[str, Any]  # the key's first page
    nameless: set[str]  # the names that no font can print

    @property
    def notes(self) -> list[str]:
        return [
            f"No font here has the letters of {name}, so the pages with code {variant.code} have "
            "a blank name line. Write it in, or install a font for that script."
            for variant in self.pack.variants
            for name in variant.names
            if name in self.nameless
        ]


def _context(pack: Pack, variant: Variant, printable: bool = True) -> Context:
    lesson, palette = pack.lesson, pack.lesson.topic.palette
    file = variant.file if printable else f"{variant.place:02}-….{pack.format}"
    names = {
        "file": f"`{file}`",
        ";": pack.dialect.separator,
        "subject": lesson.topic.subject,
        "negative": palette.negative_name,
        "positive": palette.positive_name,
    }
    facts = Facts(lesson.topic, variant.numbers, pack.dialect, names)
    rng = np.random.default_rng([pack.record.edition.seed, variant.place, 1])
    return Context(lesson, facts, rng, "calc" if pack.format == "ods" else "excel")


def _printed(exercise: Exercise, **more: object) -> dict[str, Any]:
    working = Answer(rich(exercise.working))
    return {
        "text": rich(exercise.text),
        "body": exercise.body,
        "working": working,
        "long": exercise.long,
        **more,
    }


def _set_paper(context: Context, variant: Variant) -> Paper:
    lesson = context.lesson
    sections, answers = [], dict[int, str]()
    for section in lesson.sections:
        exercises = []
        for item in section.items:
            if (exercise := make_exercise(item, context)) is None:
                continue
            if exercise.numbered:
                answers[len(answers) + 1] = exercise.short.replace(", ", "; ")  # not 1, 234
            exercises.append(_printed(exercise, number=len(answers) if exercise.numbered else None))
        if exercises:
            sections.append(
                {
                    "title": section.title,
                    "new_page": section.new_page,
                    "together": section.together,
                    "exercises": exercises,
                }
            )
    aims = [rich(aim) for aim in context.texts(lesson.table, "aims", ())]
    code = variant.code if variant.place else ""
    return Paper(variant, {"aims": aims, "sections": sections, "code": code}, answers)


def _teacher_page(context: Context, for_class: bool) -> dict[str, Any]:
    lesson, words = context.lesson, context.words
    timed = [section for section in lesson.sections if section.teacher or section.minutes]
    ends = accumulate(section.minutes for section in timed)
    plan = [
        [
            words("minutes", start=end - section.minutes, end=end)
            if section.minutes
            else words("spare"),
            section.title,
            rich(context.facts.fill(section.teacher, lesson.table, "section.teacher")),
        ]
        for section, end in zip(timed, ends, strict=True)
    ]
    return {
        "before": rich(words("before") + f" {words('before_class')}" * for_class),
        "plan": plan,
        "mistakes": [rich(each) for each in context.texts(lesson.table, "mistakes", ())],
    }


def set_papers(pack: Pack) -> Papers:
    context = _context(pack, pack.standard)
    standard = _set_paper(context, pack.standard)
    nameless = unprintable(name for variant in pack.variants for name in variant.names)
    each = [
        _set_paper(_context(pack, variant, nameless.isdisjoint(variant.names)), variant)
        for variant in pack.variants
        if variant.place
    ]
    return Papers(pack, standard, each or [standard], _teacher_page(context, bool(each)), nameless)


def _common(pack: Pack) -> dict[str, Any]:
    lesson = pack.lesson
    return {"title": lesson.title, "language": lesson.language, "words": lesson.words.texts}


def _copies(papers: Papers, paper: Paper) -> Iterable[dict[str, Any]]:
    """Partners each get their own copy of the same pages."""
    names = [None if name in papers.nameless else name for name in paper.variant.names]
    names = names or [None] * (papers.pack.record.group_size if paper.variant.place else 1)
    for position, name in enumerate(names):
        others = ", ".join(filter(None, names[:position] + names[position + 1 :]))
        partners = papers.pack.lesson.words("partners", names=others) if others else ""
        yield {**paper.page, "name": name, "partners": partners}


def worksheet_pdf(papers: Papers) -> bytes:
    copies = [copy for paper in papers.each for copy in _copies(papers, paper)]
    return render_copies("worksheet", _common(papers.pack), copies, papers.pack.record.paper)


def _answer_table(papers: Papers) -> list[list[str]]:
    """A row for each variant, with the exercises whose answers are not the key's own."""
    differing = [
        number
        for number, usual in papers.standard.answers.items()
        if any(paper.answers[number] != usual for paper in papers.each)
    ]
    rows = [[papers.pack.lesson.words("code"), *map(str, differing)]]
    for paper in papers.each:
        names = [name for name in paper.variant.names if name not in papers.nameless]
        rows.append(
            ["\n".join([paper.variant.code, *names]), *map(paper.answers.__getitem__, differing)]
        )
    return rows if differing else []


def key_pdf(papers: Papers) -> bytes:
    pack = papers.pack
    copy = {**papers.standard.page, "name": pack.lesson.words("key"), "partners": ""}
    data = {**_common(pack), **papers.teacher, "copy": copy, "pupils": _answer_table(papers)}
    return render("key", data, answers=True, paper=pack.record.paper)


def board_steps(pack: Pack) -> list[dict[str, Any]]:
    """Each step twice: as a question, then with its answer."""
    context = replace(
        _context(pack, pack.standard),
        rng=np.random.default_rng([pack.record.edition.seed, 0, 2]),
        on_board=True,
    )
    steps = []
    for item in pack.lesson.board:
        title = item.text("title", pack.lesson.title)
        if exercise := make_exercise(item, context):
            for step in exercise.steps or [exercise]:
                answered = _printed(step, title=title)
                steps += [without_answers(answered)] * step.numbered + [answered]
    return steps


def board_pdf(pack: Pack, steps: list[dict[str, Any]]) -> bytes:
    return render("board", {**_common(pack), "steps": steps}, answers=True, paper=pack.record.paper)
