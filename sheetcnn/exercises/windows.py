"""Exercises on one window of a convolution: its products, its sign, and a kernel to design."""

import numpy as np

from sheetcnn.exercises.base import Context, Exercise, draw_until, in_rows
from sheetcnn.exercises.facts import Text
from sheetcnn.exercises.item import Item
from sheetcnn.exercises.maps import SmallGrid, apply_step, kernel_grid, kernel_or_default, products
from sheetcnn.paper import elements as e
from sheetcnn.paper.figures.grids import Panel, grid, row

_WHITE = 9
_SIGNS = {-1: "−", 0: "0", 1: "+"}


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
        parts: list[e.Element | str] = [
            e.Grid(e.numbers(window), words("window"), side=8),
            "×",
            kernel_grid(kernel, words("kernel"), 8),
            "=",
            e.Grid(e.to_fill(each, int(not context.on_board)), words("products"), side=9),
            e.blanks([(words("sum"), total)]),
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
        boxes = [e.Labelled(f"*{letter}*", e.Answer(sign)) for letter, sign in signs.items()]
        return Exercise(
            context.fill(self.text),
            [e.Row(parts), e.Blanks(boxes, width=2.4)],
            " ".join(signs.values()),
            context.fill(self.why),
        )


class Design(Item, kind="design"):
    """An empty grid for a kernel or a map of the pupil's own, beside an optional window."""

    answer: SmallGrid  # one of the right ones
    window: SmallGrid | None = None
    label: Text = Text()
    why: Text = Text()

    def make(self, context: Context) -> Exercise:
        label = context.fill(self.label) or context.words("your_kernel")
        parts: list[e.Element] = [e.Grid(e.to_fill(e.numbers(self.answer)), label, side=8.5)]
        if self.window is not None:
            greys = self.window / max(self.window.max(), 1)
            parts.insert(
                0, e.Grid(e.numbers(self.window), context.words("window"), 8.5, greys=greys)
            )
        text, working = context.fill(self.text), context.fill(self.why)
        return Exercise(text, [e.Row(parts)], "", working, sums=20, source="words")
