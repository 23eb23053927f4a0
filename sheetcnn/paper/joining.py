"""Typst's PDFs are cut into their documents and joined. A screen reader can still follow them.

pikepdf copies only pages, so their tags are copied here.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from io import BytesIO
from itertools import pairwise
from pathlib import Path
from typing import Any

import pikepdf
from pikepdf import Dictionary, Name, String

Tag = Any  # an element of a PDF's structure tree
_OF_THE_WHOLE = ("/Lang", "/ViewerPreferences")


def _under(tag: Tag) -> Iterator[Tag]:
    """The tag and all within it, in reading order."""
    yield tag
    for child in tag.get("/K", ()):
        if isinstance(child, Dictionary):
            yield from _under(child)


def _outermost(tag: Tag) -> Tag:
    return tag if Name.Document == tag.P.S else _outermost(tag.P)


def _page_of(tag: Tag) -> Any:
    """The id of the page on which it starts, or None if it prints nothing."""
    return next((each.Pg.objgen for each in _under(tag) if "/Pg" in each), None)


class _Source:
    """A PDF whose outermost tags are cut loose, so that copying one copies no other."""

    def __init__(self, content: bytes, number: int, tagged: bool) -> None:
        """`number` tells it from the others that it will be joined to."""
        self.pdf: Any = pikepdf.open(BytesIO(content))
        self.pages = list(self.pdf.pages)
        self.tree: Any = self.pdf.Root.StructTreeRoot if tagged else None
        self.tags: dict[int, list[Tag]] = defaultdict(list)  # by the page on which they start
        self.headers: dict[int, list[Tag]] = defaultdict(list)  # of tables, which have ids
        self._numbers = {page.obj.objgen: n for n, page in enumerate(self.pages)}
        if self.tree is None:
            return
        self.parents, page = pikepdf.NumberTree(self.tree.ParentTree), 0
        ids = pikepdf.NameTree(self.tree.IDTree) if "/IDTree" in self.tree else {}
        with_headers = {_outermost(tag).objgen for tag in ids.values()}
        for tag in self.tree.K[0].K:
            page = self._numbers.get(_page_of(tag), page)
            self.tags[page].append(tag)
            if tag.objgen in with_headers:
                self.headers[page] += _rename_headers(tag, str(number))
            del tag["/P"]


def _rename_headers(outermost: Tag, prefix: str) -> list[Tag]:
    """The tables' headers, with ids that no other PDF has."""
    headers = []
    for tag in _under(outermost):
        if tag.get("/S") in (Name.TH, Name.TD):
            if "/ID" in tag:
                tag.ID = String(f"{prefix}{tag.ID}")
                headers.append(tag)
            for attributes in tag.get("/A", ()):
                if "/Headers" in attributes:
                    attributes.Headers = [String(f"{prefix}{id}") for id in attributes.Headers]
    return headers


@dataclass(frozen=True)
class Piece:
    source: _Source
    pages: range


def count_sides(path: Path) -> int:
    with pikepdf.open(path) as pdf:
        return len(pdf.pages)


def whole_pieces(files: Iterable[bytes], tagged: bool) -> Iterator[Piece]:
    """Each file's pages."""
    for number, content in enumerate(files):
        source = _Source(content, number, tagged)
        yield Piece(source, range(len(source.pages)))


def cut_pieces(files: Iterable[bytes], label: str, tagged: bool) -> Iterator[list[Piece]]:
    """Each file, cut before any page that has this label."""
    for whole in whole_pieces(files, tagged):
        labelled = (n for n, page in enumerate(whole.source.pages) if page.label == label)
        cuts = [0, *labelled, len(whole.pages)]
        yield [Piece(whole.source, range(*ends)) for ends in pairwise(cuts)]


def _copy_tags(pdf: Any, pieces: list[Piece]) -> None:
    tree = pdf.make_indirect(Dictionary(Type=Name.StructTreeRoot))
    document = pdf.make_indirect(Dictionary(Type=Name.StructElem, S=Name.Document, P=tree))
    tags, headers, parents = list[Tag](), list[Tag](), list[Any]()
    origins = ((piece.source, number) for piece in pieces for number in piece.pages)
    for page, (source, number) in zip(pdf.pages, origins, strict=True):
        tags += map(pdf.copy_foreign, source.tags[number])
        headers += map(pdf.copy_foreign, source.headers[number])
        if "/StructParents" in page.obj:
            on_page = pdf.copy_foreign(source.parents[page.obj.StructParents])
            page.obj.StructParents = len(parents) // 2
            parents += [len(parents) // 2, on_page]
    for tag in tags:
        tag.P = document
    document.K, tree.K = tags, [document]
    tree.ParentTree, tree.ParentTreeNextKey = Dictionary(Nums=parents), len(parents) // 2
    headers.sort(key=lambda tag: bytes(tag.ID))
    tree.IDTree = Dictionary(Names=[part for tag in headers for part in (tag.ID, tag)])
    tree.RoleMap = _copied(pdf, pieces[0].source, pieces[0].source.tree.RoleMap)
    pdf.Root.StructTreeRoot, pdf.Root.MarkInfo = tree, Dictionary(Marked=True)


def _copied(pdf: Any, source: _Source, value: Any) -> Any:
    return pdf.copy_foreign(source.pdf.make_indirect(value))


def joined(each: Iterable[Piece]) -> bytes:
    """One PDF, with the first piece's title and language."""
    pieces, stream = list(each), BytesIO()
    pdf: Any = pikepdf.new()
    for piece in pieces:
        pdf.pages.extend(piece.source.pages[number] for number in piece.pages)
    first = pieces[0].source
    pdf.docinfo = _copied(pdf, first, first.pdf.docinfo)
    for key in _OF_THE_WHOLE:
        pdf.Root[key] = _copied(pdf, first, first.pdf.Root[key])
    if first.tree is not None:
        _copy_tags(pdf, pieces)
    pdf.save(stream, deterministic_id=True, min_version=first.pdf.pdf_version)
    return stream.getvalue()
