"""Several PDFs become one. If they are tagged, a screen reader can still follow it."""

from collections.abc import Iterable
from io import BytesIO
from typing import Any

from pypdf import PdfReader, PdfWriter
from pypdf.generic import NameObject, NumberObject


def _add_tags(writer: PdfWriter, reader: PdfReader) -> None:
    """pypdf adds only a document's pages, so its tags are added to the writer's here."""
    tree: Any = writer.root_object["/StructTreeRoot"]
    parents = tree["/ParentTree"]["/Nums"]  # pairs of a page's key and that page's tags
    offset = len(parents) // 2
    for added, page in zip(writer.pages[-len(reader.pages) :], reader.pages, strict=True):
        if "/StructParents" in page:
            key: Any = page["/StructParents"]
            added[NameObject("/StructParents")] = NumberObject(key + offset)
    theirs: Any = reader.root_object["/StructTreeRoot"].clone(writer)
    for top in theirs["/K"]:
        top.get_object()[NameObject("/P")] = tree.indirect_reference
        tree["/K"].append(top)
    pairs = theirs["/ParentTree"]["/Nums"]
    for key, tags in zip(pairs[::2], pairs[1::2], strict=True):
        parents += [NumberObject(key + offset), tags]
    tree[NameObject("/ParentTreeNextKey")] = NumberObject(len(parents) // 2)


def joined(documents: Iterable[bytes]) -> bytes:
    each = iter(documents)
    writer, stream = PdfWriter(clone_from=BytesIO(next(each))), BytesIO()
    for reader in (PdfReader(BytesIO(document)) for document in each):
        for page in reader.pages:
            writer.add_page(page)
        if "/StructTreeRoot" in reader.root_object:
            _add_tags(writer, reader)
        writer.reset_translation(reader)  # or the writer would keep every reader in memory
    writer.write(stream)
    return stream.getvalue()
