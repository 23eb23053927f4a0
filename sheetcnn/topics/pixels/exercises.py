"""Figures about what happens to a picture's numbers."""

from dataclasses import replace
from typing import TYPE_CHECKING

from sheetcnn.exercises.figure import PictureFigure
from sheetcnn.paper.drawing import Drawing
from sheetcnn.paper.figures import grids

if TYPE_CHECKING:
    from sheetcnn.topics.topic import Topic

_SIDES = (28, 14, 7, 4)
_PANEL_MM = 27


class DetailFigure(PictureFigure, kind="detail-figure"):
    """One photo in grey, with fewer and fewer pixels."""

    words_id = "pixels.detail_figure"

    def draw(self, topic: "Topic") -> Drawing:
        photo = grids.photo(self.photo(topic), _PANEL_MM)
        items: list[grids.RowItem] = [grids.Panel(photo, self.label("photo")), grids.Arrow()]
        for side in _SIDES:
            picture = replace(self, size=side).pixels(topic)[0]
            shown = grids.thumbnail(picture, _PANEL_MM, white=self.levels - 1)
            items.append(grids.Panel(shown, self.label("grid", size=side)))
        return grids.row(items)


class DarkerFigure(PictureFigure, kind="darker-figure"):
    """A picture, and the same with every number halved. On the board, the result comes second."""

    words_id = "pixels.darker_figure"

    def _drawing(self, topic: "Topic", is_solved: bool) -> Drawing:
        picture = self.pixels(topic)[0] // 2 * 2  # even numbers, so that their halves are whole
        white = max(self.levels - 1, picture.max())  # a grid of numbers keeps its own levels
        before, after = (
            grids.grid(each, 5, white=white, like=picture)
            for each in (picture, picture / 2 if is_solved else picture * float("nan"))
        )
        return grids.row(
            [
                grids.Panel(before, self.label("before")),
                grids.Arrow(self.label("rule")),
                grids.Panel(after, self.label("after")),
            ]
        )

    def draw(self, topic: "Topic") -> Drawing:
        return self._drawing(topic, is_solved=True)

    def frames(self, topic: "Topic") -> list[Drawing]:
        return [self._drawing(topic, is_solved=False), self.draw(topic)]
