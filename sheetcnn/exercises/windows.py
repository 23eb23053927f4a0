"""Exercises on one window of a convolution: its products, its sign, and a kernel to design."""

from dataclasses import dataclass
from typing import Annotated

import numpy as np

from sheetcnn.arrays import Shape
from sheetcnn.exercises.base import Context, Exercise, draw_until, in_rows
from sheetcnn.exercises.facts import Text
from sheetcnn.exercises.item import Item, TypedNumbers
from sheetcnn.exercises.maps import SmallGrid, apply_step, kernel_grid, kernel_or_default, products
from sheetcnn.exercises.page_lines import plain
from sheetcnn.packs.questions import Demand
from sheetcnn.paper import elements as e
from sheetcnn.paper.figures.grids import Panel, grid, row
from sheetcnn.spreadsheet.arithmetic import literal, renamed, work_out
from sheetcnn.toml_table import Table, is_number
from sheetcnn.words import entry

_WHITE = 9
_TESTS = {
    "zero": "=0",
    "not zero": "<>0",
    "positive": ">0",
    "negative": "<0",
    "not negative": ">=0",
}
_SIGNS = {-1: "−", 0: "0", 1: "+"}


def _read_wanted(table: Table, key: str) -> str | float:
    return table.number(key) if is_number(table.get(key)) else table.choice(key, list(_TESTS))


class _WithKernel(Item):
    kernel: SmallGrid | None = None


class Products(_WithKernel, kind="products"):
    """Window × kernel = products, and their sum."""

    def make(self, context: Context) -> Exercise:
        kernel, words = kernel_or_default(self.kernel), context.words
        window = draw_until(
            self.table,
            lambda: context.rng.integers(1, _WHITE + 1, kernel.shape),
            lambda drawn: abs((drawn * kernel).sum()) > 6,  # clearly far from 0
        )
        each, total = (
            e.numbers(window * kernel),
            e.number(apply_step("convolve", window, kernel).item()),
        )
        worked = int(context.shows_worked)
        terms = [f"{{{n + 1}}}" for n in range(kernel.size - worked)]
        follows = "+".join([*map(literal, (window * kernel).ravel()[:worked].tolist()), *terms])
        mistakes = {e.number((window * abs(kernel)).sum()): entry("answers.does.no_signs")}
        parts: list[e.Element | str] = [
            e.Grid(e.numbers(window), words("window"), side=8),
            "×",
            kernel_grid(kernel, words("kernel"), 8),
            "=",
            e.Grid(e.to_fill(each, worked), words("products"), side=9),
            e.blanks([(words("sum"), e.Answer(total, follows=follows, mistakes=mistakes))]),
        ]
        working = f"{products(window, kernel)} = {total}."
        return Exercise(
            context.fill(self.text), [e.Row(parts)], total, working, sums=2 * kernel.size
        )


class Signs(_WithKernel, kind="signs"):
    """Windows without numbers: edges each way, and a flat one. Is each sum −, 0 or +?"""

    why: Text = Text()

    def make(self, context: Context) -> Exercise:
        rng, kernel = context.rng, kernel_or_default(self.kernel)
        if min(kernel.shape) < 2 or max(kernel.shape) > 5:
            raise self.table.wrong("kernel", "two to five rows of two to five numbers")
        rows, columns = np.indices(kernel.shape)
        edges = [
            columns < rng.integers(1, len(kernel[0])),
            columns >= rng.integers(1, len(kernel[0])),
        ]
        edges.append((rows < rng.integers(1, len(kernel))) ^ (rng.random() < 0.5))
        windows = [np.where(is_light, _WHITE, rng.integers(1, 3)) for is_light in edges]
        windows.append(np.full(kernel.shape, rng.integers(3, 7)))
        weights = row([Panel(grid(kernel, 6, palette=None), context.words("kernel"))])
        alt = f"{context.words('kernel')}: {in_rows(e.numbers(kernel))}"
        parts, signs = [e.Figure(weights, alt, inline=True)], {}
        for letter, position in zip("ABCD", rng.permutation(len(windows)), strict=True):
            window = windows[position]
            total = apply_step("convolve", window, kernel).item()
            signs[letter] = _SIGNS[int(np.sign(round(total, 9)))]
            shown = row([Panel(grid(window, 6, white=_WHITE, numbers=False), letter)])
            alt = context.words("window_alt", rows=in_rows(e.numbers(window)))
            parts.append(e.Figure(shown, f"{letter}: {alt}", inline=True))
        options = entry("answers.signs")
        boxes = [
            e.Labelled(f"*{letter}*", e.Answer(sign, options)) for letter, sign in signs.items()
        ]
        return Exercise(
            context.fill(self.text),
            [e.Row(parts), e.Blanks(boxes, width=2.4)],
            " ".join(signs.values()),
            context.fill(self.why),
        )


@dataclass(frozen=True)
class Try:
    """What a design must give. A kernel is tried `on` a window; a map has a `block` max-pooled."""

    case: Text  # what it is tried on, in words
    gives: Annotated[str | float, _read_wanted]
    on: SmallGrid | None = None
    block: TypedNumbers | None = None  # the row and column of a 2×2 block, from 1

    def demand(self, shape: Shape, context: Context) -> Demand:
        boxes = np.array([f"{{{n}}}" for n in range(shape[0] * shape[1])]).reshape(shape)
        places = [] if self.block is None else (2 * self.block.ravel().astype(int)).tolist()
        if self.on is not None and self.on.shape == shape:
            formula = "+".join(map("{}*{}".format, boxes.flat, map(literal, self.on.flat)))
        elif len(places) == 2 and all(
            0 < at <= side for at, side in zip(places, shape, strict=True)
        ):
            block = boxes[places[0] - 2 : places[0], places[1] - 2 : places[1]]
            formula = f"MAX({','.join(block.flat)})"
        else:
            raise self.case.error("needs `on`, a window as large as the answer, or its `block`.")
        case = plain(context.fill(self.case))
        if isinstance(self.gives, str):
            return Demand(case, formula, _TESTS[self.gives], entry("answers.wanted")[self.gives])
        return Demand(case, formula, f"={literal(self.gives)}", e.number(self.gives))


class Design(Item, kind="design"):
    """An empty grid for a kernel or a map of the pupil's own, beside an optional window."""

    answer: SmallGrid  # one of the right ones
    window: SmallGrid | None = None
    label: Text = Text()
    why: Text = Text()
    try_: tuple[Try, ...] = ()  # without any, it cannot be marked and stays on paper

    def make(self, context: Context) -> Exercise:
        demands = [each.demand(self.answer.shape, context) for each in self.try_]
        for each, demand in zip(self.try_, demands, strict=True):
            own = renamed(demand.formula, lambda n: literal(self.answer.flat[int(n)]))
            if not work_out([f"ROUND({own},6){demand.test}"])[0]:
                raise each.case.error("is a case that the item's own `answer` fails. Correct one.")
        label = context.fill(self.label) or context.words("your_kernel")
        parts: list[e.Element] = [e.Grid(e.to_fill(e.numbers(self.answer)), label, side=8.5)]
        if self.window is not None:
            greys = self.window / max(self.window.max(), 1)
            parts.insert(
                0, e.Grid(e.numbers(self.window), context.words("window"), 8.5, greys=greys)
            )
        text, working = context.fill(self.text), context.fill(self.why)
        return Exercise(
            text,
            [e.Row(parts)],
            "",
            working,
            sums=20,
            source="words",
            entry=parts[-1:] if demands else [],
            demands=demands,
        )
