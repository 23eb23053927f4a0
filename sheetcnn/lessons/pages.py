"""The worksheet, its key and the board pages: one list of exercises, printed three ways."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import accumulate

import numpy as np

from sheetcnn.exercises.base import Context, Exercise
from sheetcnn.exercises.facts import Facts
from sheetcnn.exercises.item import Item
from sheetcnn.lessons.pack import Pack, Variant
from sheetcnn.paper.elements import Answer, Paragraph
from sheetcnn.paper.pages import Copy, Key, Part, PlanRow, Printed, Slide
from sheetcnn.paper.pdf import render, render_copies, unprintable


@dataclass(frozen=True, eq=False)
class Paper:
    """One variant's exercises, ready to print."""

    variant: Variant
    copy: Copy
    answers: dict[int, str]  # in short, by exercise number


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
    return Context(facts, rng, lesson.words, "calc" if pack.format == "ods" else "excel")


def _exercises(items: Iterable[Item], context: Context) -> Iterator[tuple[Item, Exercise]]:
    network = context.facts.topic.network
    kinds = {"", *(type(layer).__name__.lower() for layer in network.layers)} if network else {""}
    for item in items:
        if item.only_with.lower() in kinds and (exercise := item.make(context)):
            yield item, exercise


def _printed(exercise: Exercise, number: int | None = None) -> Printed:
    working = Answer(Paragraph(exercise.working))
    return Printed(exercise.text, exercise.body, working, exercise.long, number)


def _paper(pack: Pack, variant: Variant, printable: bool = True) -> Paper:
    script, context = pack.lesson.script, _context(pack, variant, printable)
    parts, answers = [], dict[int, str]()
    for section in script.section:
        printed = []
        for _, exercise in _exercises(section.item, context):
            if exercise.numbered:
                answers[len(answers) + 1] = exercise.short.replace(", ", "; ")  # not 1, 234
            printed.append(_printed(exercise, len(answers) if exercise.numbered else None))
        if printed:
            parts.append(Part(section.title, printed, section.new_page, section.together))
    aims = list(map(Paragraph, context.fill_each(script.aims)))
    return Paper(variant, Copy(aims, parts, variant.code if variant.place else ""), answers)


def _slides(pack: Pack) -> Iterator[Slide]:
    """Each step twice: as a question, then with its answer."""
    script, rng = pack.lesson.script, np.random.default_rng([pack.record.edition.seed, 0, 2])
    context = replace(_context(pack, pack.standard), rng=rng, on_board=True)
    for item, exercise in _exercises(script.board, context):
        for step in exercise.steps or [exercise]:
            for answered in (False, True) if step.numbered else (True,):
                yield Slide(item.title or script.title, _printed(step), answered)


class Papers:
    """Every page's content. Making it checks the whole lesson, so nothing is drawn before then."""

    def __init__(self, pack: Pack) -> None:
        self._pack, self._words, variants = pack, pack.lesson.words, pack.variants
        self._nameless = unprintable(name for variant in variants for name in variant.names)
        self._standard = _paper(pack, pack.standard)
        self._each = [
            _paper(pack, variant, self._nameless.isdisjoint(variant.names))
            for variant in variants
            if variant.place
        ]
        self.slides, self._key = list(_slides(pack)), self._teachers_pages()
        script = pack.lesson.script
        self._common = {
            "title": script.title,
            "language": script.language,
            "words": self._words.texts,
        }
        self.notes = [
            f"No font here has the letters of {name}, so the pages with code {variant.code} have "
            "a blank name line. Write it in, or install a font for that script."
            for variant in variants
            for name in variant.names
            if name in self._nameless
        ]

    def _teachers_pages(self) -> Key:
        script, words = self._pack.lesson.script, self._words
        context = _context(self._pack, self._pack.standard)
        timed = [section for section in script.section if section.teacher or section.minutes]
        plan = []
        for section, end in zip(timed, accumulate(each.minutes for each in timed), strict=True):
            time = words(
                "minutes" if section.minutes else "spare", start=end - section.minutes, end=end
            )
            plan.append(PlanRow(time, section.title, context.fill(section.teacher)))
        before = f"{words('before')} {words('before_class')}" if self._each else words("before")
        mistakes = list(map(Paragraph, context.fill_each(script.mistakes)))
        copy = replace(self._standard.copy, name=words("key"))
        return Key(Paragraph(before), plan, mistakes, copy, self._answer_table())

    def _answer_table(self) -> list[list[str]]:
        """A row for each variant, with the exercises whose answers are not the key's own."""
        differing = [
            number
            for number, usual in self._standard.answers.items()
            if any(paper.answers[number] != usual for paper in self._each)
        ]
        rows = [[self._words("code"), *map(str, differing)]]
        for paper in self._each:
            names = [name for name in paper.variant.names if name not in self._nameless]
            answers = (paper.answers[number] for number in differing)
            rows.append(["\n".join([paper.variant.code, *names]), *answers])
        return rows if differing else []

    def _copies(self, paper: Paper) -> Iterator[Copy]:
        """Partners each get their own copy of the same pages."""
        names = [None if name in self._nameless else name for name in paper.variant.names]
        names = names or [None] * (self._pack.record.group_size if paper.variant.place else 1)
        for position, name in enumerate(names):
            others = ", ".join(filter(None, names[:position] + names[position + 1 :]))
            partners = self._words("partners", names=others) if others else ""
            yield replace(paper.copy, name=name, partners=partners)

    def worksheet_pdf(self) -> bytes:
        copies = [copy for paper in self._each or [self._standard] for copy in self._copies(paper)]
        return render_copies("worksheet", self._common, copies, self._pack.record.paper)

    def key_pdf(self) -> bytes:
        data = self._common | vars(self._key)
        return render("key", data, answers=True, paper=self._pack.record.paper)

    def board_pdf(self) -> bytes:
        data = self._common | {"slides": self.slides}
        return render("board", data, answers=True, paper=self._pack.record.paper)
