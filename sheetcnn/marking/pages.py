"""report.pdf for the teacher, and feedback.pdf to cut up for the pupils."""

from collections import Counter
from typing import Any

from sheetcnn.marking.gradebook import Row, class_figures, common_mistakes, counted, task_titles
from sheetcnn.marking.judge import Verdict
from sheetcnn.marking.mistakes import KINDS
from sheetcnn.packs.record import PackRecord
from sheetcnn.packs.scheme import MARKS_PER_TASK
from sheetcnn.paper.elements import number, rich
from sheetcnn.paper.pdf import render_copies, unprintable

_MOST_LESSONS, _MOST_NAMES, _LONGEST_NAME = 5, 12, 70


def _short(text: str) -> str:
    return text if len(text) <= _LONGEST_NAME else f"…{text[1 - _LONGEST_NAME :]}"


class Pages:
    def __init__(self, pack: PackRecord, rows: list[Row]) -> None:
        self._pack, self._rows, self._titles = pack, rows, task_titles(pack, rows)
        texts = [text for row in rows for text in (row.pupil, row.file, *row.mistakes)]
        self._boxes = dict.fromkeys(map(ord, unprintable(set("".join(texts)))), "?")
        self.nameless = [row for row in rows if self._printable(row.pupil) != row.pupil]

    def _printable(self, text: str) -> str:
        return text.translate(self._boxes)

    def _name(self, row: Row) -> str:
        name = self._printable(row.pupil)
        return _short(row.code if name != row.pupil and row.code else name)

    def _score(self, row: Row) -> str:
        return "–" if row.score is None else f"{row.score}{'+?' * bool(row.doubts)}"

    def _teach_again(self) -> list[dict[str, Any]]:
        found, advised = [], dict[str, str]()
        for (title, kind), rows in list(common_mistakes(self._rows).items())[:_MOST_LESSONS]:
            names = sorted(map(self._name, rows))
            more = len(names) - _MOST_NAMES
            details = Counter(
                each.detail
                for row in rows
                for each in row.tasks[title].mistakes
                if each.kind == kind
            )
            detail = (
                f" ({self._printable(min(details))})" if len(details) == 1 and min(details) else ""
            )
            found.append(
                {
                    "title": f"{title}: {KINDS[kind].label}",
                    "detail": detail,
                    "count": len(rows),
                    "teach": advised.get(kind, KINDS[kind].teach),
                    "who": ", ".join(names[:_MOST_NAMES]) + f" and {more} more" * (more > 0),
                }
            )
            advised.setdefault(kind, f"As for “{title}: {KINDS[kind].label}”, above.")
        return found

    def report(self) -> bytes:
        rows, best = self._rows, counted(self._rows)
        average, out_of, full = class_figures(best) if best else (0, rows[0].out_of, 0)
        tallies = {
            title: Counter(_mark(row.tasks[title]) for row in best if title in row.tasks)
            for title in self._titles
        }
        data = {
            "title": self._pack.edition.title,
            "pupils": len(best),
            "out_of": out_of,
            "figures": [
                [str(len(best)), "marked"],
                [f"{number(average, 1)} / {out_of}" if best else "–", "mean score"],
                [str(full), "with full marks"],
                [str(sum(not row.file for row in rows)), "returned nothing"],
                [str(sum(bool(row.flags) for row in rows)), "for you to look at"],
            ],
            "tasks": [
                [title, [tally["2"], tally["1"], tally["0"], tally["?"] + tally["–"]]]
                for title, tally in tallies.items()
            ],
            "teach": self._teach_again(),
        }
        lines: list[dict[str, Any]] = [{"is": "summary"}]
        lines += [
            {
                "is": "flag",
                "cells": [self._name(row), self._printable(_short(row.file)), " ".join(row.flags)],
            }
            for row in rows
            if row.flags
        ]
        lines += [
            {
                "is": "pupil",
                "name": self._name(row),
                "score": self._score(row)
                if row.out_of == out_of
                else f"{self._score(row)} / {row.out_of}",
                "marks": [
                    _mark(row.tasks[title]) if title in row.tasks else "" for title in self._titles
                ],
                "said": self._printable(" ".join(_said(row))),
            }
            for row in rows
        ]
        # A long report is set in parts, each from a new page. Pairs of lines make fewer parts.
        pairs = [lines[start : start + 2] for start in range(0, len(lines), 2)]
        return render_copies("report", data | {"lines": len(lines)}, pairs, self._pack.paper)

    def _slip(self, row: Row, with_file: bool) -> dict[str, Any]:
        tasks = [
            {
                "title": title,
                "marks": f"{_mark(verdict)} / {MARKS_PER_TASK}",
                "said": self._printable(_to_pupil(verdict)),
                "hint": rich(verdict.hint) if verdict.mistakes else [],
            }
            for title, verdict in row.tasks.items()
        ]
        return {
            "name": self._name(row),
            "file": self._printable(_short(row.file)) * with_file,
            "score": f"{self._score(row)} / {row.out_of}" if row.tasks else "",
            "tasks": tasks,
            "note": "" if row.tasks else f"Your file could not be marked. {row.notes[0]}",
        }

    def feedback(self) -> bytes:
        """A slip for each marked file, and for a listed pupil whose only files were unreadable."""
        marked = Counter(row.whose for row in self._rows if row.tasks)
        slips = [
            self._slip(row, marked[row.whose] != 1)
            for row in self._rows
            if row.tasks or (row.file and row.code and not marked[row.whose])
        ]
        data = {"title": self._pack.edition.title}
        return render_copies("feedback", data, slips, self._pack.paper)


def _mark(verdict: Verdict) -> str:
    return "?" if verdict.doubt else "–" if verdict.came_done else str(verdict.marks)


def _said(row: Row) -> list[str]:
    if not row.file:
        return list(row.notes)
    return [*row.mistakes, *["See “For you to look at”."] * bool(row.flags)]


def _to_pupil(verdict: Verdict) -> str:
    if verdict.came_done:
        return "This came done in the workbook that you used."
    said = [mistake.to_pupil for mistake in verdict.mistakes]
    said += ["Your teacher will look at this one."] * bool(verdict.doubt)
    return " ".join(said) or "Right, and it works for new numbers too."
