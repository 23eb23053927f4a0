"""Pupils' worksheets and homework are set one pupil at a time, and then gathered for printing."""

from dataclasses import dataclass, replace

from sheetcnn.paper.fitting import Fit, best_fit
from sheetcnn.paper.pages import Copy
from sheetcnn.paper.pdf import MOST_TAGGED_COPIES, render, render_copies

_FIRST_OF_HOMEWORK = "H1"  # the page's label, which worksheet.typ gives it


@dataclass(frozen=True)
class Pages:
    """Pupils' copies of the worksheet, or of the homework."""

    common: dict[str, object]
    paper: str
    copies: list[Copy]
    fit: Fit | None = None  # without it, one is found that suits the first copy

    def fitted(self) -> Fit:
        return self.fit or best_fit(self.common, self.copies[0], self.paper)

    def part(self, pupils: slice) -> "Pages":
        return replace(self, copies=self.copies[pupils])

    def draw(self) -> bytes:
        """All the copies, as one PDF."""
        data = self.common | self.fitted()._asdict()
        return render_copies("worksheet", data, self.copies, self.paper)


def draw_handouts(
    paths: list[str], worksheets: Pages, homework: Pages | None = None
) -> dict[str, bytes]:
    """A PDF of each pupil's pages, by its path. Typst reuses whatever the last pupil's shared."""
    files = {}
    for n, (path, copy) in enumerate(zip(paths, worksheets.copies, strict=True)):
        data = worksheets.common | worksheets.fitted()._asdict() | {"copies": [copy]}
        if homework:
            data["homework"] = homework.fitted()._asdict() | {"copies": [homework.copies[n]]}
        files[path] = render("worksheet", data, answers=False, paper=worksheets.paper)
    return files


def class_files(handouts: list[bytes]) -> list[bytes]:
    """Everyone's worksheets as one PDF, and then any homework as another."""
    from sheetcnn.paper.joining import cut_pieces, joined

    pieces = cut_pieces(handouts, _FIRST_OF_HOMEWORK, tagged=len(handouts) <= MOST_TAGGED_COPIES)
    return list(map(joined, zip(*pieces, strict=True)))
