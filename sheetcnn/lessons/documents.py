"""A pack's PDFs: the pupils' worksheet and homework, and the teacher's key and board."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial

from sheetcnn.errors import message
from sheetcnn.lessons.board import make_deck
from sheetcnn.lessons.early_reads import early_reads
from sheetcnn.lessons.key import make_key, timed_parts
from sheetcnn.lessons.pack import Pack, Variant
from sheetcnn.lessons.papers import KEY, context_for, make_each
from sheetcnn.lessons.pupils_pages import Pages, draw_handouts
from sheetcnn.packs.handouts import HANDOUT, HANDOUT_PDF, all_seats, seats
from sheetcnn.paper.elements import Paragraph
from sheetcnn.paper.fitting import Fit
from sheetcnn.paper.pages import Copy, Key
from sheetcnn.paper.pdf import LARGE_PRINT, render

WORKSHEET_FILE, KEY_FILE = "pupils/worksheet.pdf", "teacher/answer-key.pdf"
HOMEWORK_FILE, BOARD_FILE = "pupils/homework.pdf", "teacher/board.pdf"
_HANDOUTS_IN_A_CALL = 4
_STRIPS_AT_ONCE = 500  # of the key, at 1.4 MB of Typst's memory each
_STRIPS_IN_A_LOT = 30  # beyond that. Typst keeps the pages of its last ten runs in memory


def class_paths(pack: Pack) -> list[str]:
    has_homework = any(paper.homework.parts for paper in pack.papers.values())
    return [WORKSHEET_FILE, HOMEWORK_FILE] if has_homework else [WORKSHEET_FILE]


def _handout_paths(pack: Pack) -> list[str]:
    return [f"{HANDOUT}/{seat.folder}/{HANDOUT_PDF}" for seat in all_seats(pack.record)]


def _teachers_paths(pack: Pack) -> list[str]:
    return [KEY_FILE] if pack.lesson.script.test else [KEY_FILE, BOARD_FILE]


def pdf_paths(pack: Pack) -> list[str]:
    return [*class_paths(pack), *_teachers_paths(pack), *_handout_paths(pack)]


def _draw_key(common: dict[str, object], key: Key, paper: str) -> bytes:
    """A very large class's strips are set a few at a time, and its key has no tags."""
    draw = partial(render, "key", answers=True, paper=paper)
    if len(key.strips) <= _STRIPS_AT_ONCE:
        return draw(common | vars(key))
    from sheetcnn.paper.joining import joined, whole_pieces

    bare = replace(key, plan=[], copies=[], before=Paragraph(""))
    lots = (
        replace(bare if start else key, strips=key.strips[start : start + _STRIPS_IN_A_LOT])
        for start in range(0, len(key.strips), _STRIPS_IN_A_LOT)
    )
    parts = (draw(common | vars(lot), tagged=False) for lot in lots)
    return joined(whole_pieces(parts, tagged=False))


class Documents:
    """Every page's content. Making it checks the whole lesson, so nothing is drawn before then."""

    def __init__(self, pack: Pack, large_print: bool = False) -> None:
        lesson, variants = pack.lesson, pack.variants
        self._pack, self._large_print = pack, large_print
        list(make_each(lesson.script.items, context_for(pack, pack.standard, KEY)))

        standard, *own = pack.papers.values()
        self.papers, parts = own or [standard], timed_parts(pack)
        self.key = make_key(pack, parts, standard, own, pack.unprintable_names)
        self.deck = make_deck(pack, self.papers) if BOARD_FILE in _teachers_paths(pack) else None
        self.minutes = sum(part.minutes for part in parts)
        script = lesson.script
        self.common: dict[str, object] = {
            "title": pack.title,
            "language": script.language,
            "words": lesson.words.texts,
            "users_texts": lesson.topic.network.users_texts if lesson.topic.network else [],
        }
        self.notes = [
            message("packs.no_font_for_name", name=name, code=variant.code)
            for variant in variants
            for name in variant.names
            if name in pack.unprintable_names
        ]
        self.notes += early_reads(lesson)
        if self.key.plan and self.key.basis and round(self.minutes) > lesson.period.minutes:
            self.notes.append(
                message("packs.too_long", minutes=self.minutes, period=lesson.period.minutes)
            )

    def _copies(self, variant: Variant, copy: Copy) -> Iterator[Copy]:
        """Partners each get their own copy of the same pages."""
        pack, group = self._pack, seats(self._pack.record, variant.code)
        named = [seat for seat in group if seat.name and seat.name not in pack.unprintable_names]
        if not group:
            yield copy
        for seat in group:
            others = ", ".join(other.name for other in named if other is not seat)
            number = pack.lesson.words("pupil_number", number=seat.place)
            yield replace(
                copy,
                name=seat.name if seat in named else None,
                partners=pack.lesson.words("partners", names=others) if others else "",
                number=number if pack.position else "",
            )

    def _pages(self) -> dict[str, Pages]:
        """The whole class's, by the path of its file."""
        worksheets = [c for each in self.papers for c in self._copies(each.variant, each.worksheet)]
        homework = [c for each in self.papers for c in self._copies(each.variant, each.homework)]
        found = zip(class_paths(self._pack), (worksheets, homework), strict=False)
        paper, fit = self._pack.record.paper, Fit(LARGE_PRINT) if self._large_print else None
        return {path: Pages(self.common, paper, copies, fit) for path, copies in found}

    def for_teacher(self) -> dict[str, Callable[[], bytes]]:
        paper = self._pack.record.paper
        files: dict[str, Callable[[], bytes]] = {
            KEY_FILE: partial(_draw_key, self.common, self.key, paper)
        }
        if self.deck:
            deck = self.common | vars(self.deck)
            files[BOARD_FILE] = partial(render, "board", deck, answers=True, paper=paper)
        return files

    def pdfs(self) -> dict[str, Callable[[], bytes]]:
        """What draws each file in one go, by its path. There are no handouts."""
        pupils = {path: pages.draw for path, pages in self._pages().items()}
        return {**pupils, **self.for_teacher()}

    def handouts(self) -> list[Callable[[], dict[str, bytes]]]:
        """What draws a few pupils' own PDFs. All have the type and spacing that fit the first."""
        paths, size = _handout_paths(self._pack), _HANDOUTS_IN_A_CALL
        if not paths:
            return []
        pages = [replace(each, fit=each.fitted()) for each in self._pages().values()]
        spans = (slice(start, start + size) for start in range(0, len(paths), size))
        return [
            partial(draw_handouts, paths[span], *(each.part(span) for each in pages))
            for span in spans
        ]
