"""A pack's PDFs: the pupils' worksheet and homework, and the teacher's key and board."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial

from sheetcnn.lessons.board import make_deck
from sheetcnn.lessons.key import make_key, timed_parts
from sheetcnn.lessons.pack import Pack, Variant
from sheetcnn.lessons.papers import KEY, context_for, make_each, make_paper
from sheetcnn.paper.fitting import fitting_size
from sheetcnn.paper.pages import Copy
from sheetcnn.paper.pdf import LARGE_PRINT, render, render_copies, unprintable

WORKSHEET_FILE, KEY_FILE = "pupils/worksheet.pdf", "teacher/answer-key.pdf"


class Documents:
    """Every page's content. Making it checks the whole lesson, so nothing is drawn before then."""

    def __init__(self, pack: Pack, large_print: bool = False) -> None:
        lesson, variants = pack.lesson, pack.variants
        self._pack, self._large_print = pack, large_print
        every_item = (item for section in lesson.script.section for item in section.item)
        list(make_each(every_item, context_for(pack, pack.standard, KEY)))

        self._nameless = unprintable(name for variant in variants for name in variant.names)
        standard = make_paper(pack, pack.standard)
        own = [
            make_paper(pack, variant, self._nameless.isdisjoint(variant.names))
            for variant in variants
            if variant.place
        ]
        self.papers, parts = own or [standard], timed_parts(pack)
        self.key = make_key(pack, parts, standard, own, self._nameless)
        self.deck = make_deck(pack, self.papers)
        self.minutes = sum(part.minutes for part in parts)
        script = lesson.script
        self.common = {
            "title": script.title,
            "language": script.language,
            "words": lesson.words.texts,
        }
        self.notes = [
            f"No font here has the letters of {name}, so the pages with code {variant.code} have "
            "a blank name line. Write it in, or install a font for that script."
            for variant in variants
            for name in variant.names
            if name in self._nameless
        ]
        if self.key.plan and self.key.basis and round(self.minutes) > lesson.period.minutes:
            self.notes.append(
                f"This lesson takes about {self.minutes:.0f} minutes, not {lesson.period.minutes}. "
                "To leave out some of its parts, give them a priority in a copy of its file."
            )

    def _copies(self, variant: Variant, copy: Copy) -> Iterator[Copy]:
        """Partners each get their own copy of the same pages."""
        names = [None if name in self._nameless else name for name in variant.names]
        names = names or [None] * (self._pack.record.group_size if variant.place else 1)
        for position, name in enumerate(names):
            others = ", ".join(filter(None, names[:position] + names[position + 1 :]))
            partners = self._pack.lesson.words("partners", names=others) if others else ""
            yield replace(copy, name=name, partners=partners)

    def _pupils_pdf(self, copies: list[Copy]) -> bytes:
        paper = self._pack.record.paper
        size = LARGE_PRINT if self._large_print else fitting_size(self.common, copies[0], paper)
        return render_copies("worksheet", self.common | {"size": size}, copies, paper)

    def _teachers_pdf(self, layout: str, content: object) -> bytes:
        data = self.common | vars(content)
        return render(layout, data, answers=True, paper=self._pack.record.paper)

    def pdfs(self) -> dict[str, Callable[[], bytes]]:
        """What draws each file, by its path in the pack."""
        worksheets = [c for each in self.papers for c in self._copies(each.variant, each.worksheet)]
        homework = [c for each in self.papers for c in self._copies(each.variant, each.homework)]
        found: dict[str, Callable[[], bytes]] = {
            WORKSHEET_FILE: partial(self._pupils_pdf, worksheets),
            KEY_FILE: partial(self._teachers_pdf, "key", self.key),
            "teacher/board.pdf": partial(self._teachers_pdf, "board", self.deck),
        }
        if homework[0].parts:
            found["pupils/homework.pdf"] = partial(self._pupils_pdf, homework)
        return found
