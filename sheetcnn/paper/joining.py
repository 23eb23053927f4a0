"""Several tagged PDFs become one that a screen reader can still follow."""

from collections.abc import Iterable
from io import BytesIO
from typing import Any

from pypdf import PdfReader, PdfWriter
from pypdf.generic import NameObject, NumberObject


def joined(documents: Iterable[bytes]) -> bytes:
    """pypdf joins only the pages, so each document's tags are added to the first one's here."""
    each = iter(documents)
    writer = PdfWriter(clone_from=BytesIO(next(each)))
    tree: Any = writer.root_object["/StructTreeRoot"]
    parents = tree["/ParentTree"]["/Nums"]  # pairs of a page's key and that page's tags
    for document in each:
        reader, offset = PdfReader(BytesIO(document)), len(parents) // 2
        for page in reader.pages:
            added: Any = writer.add_page(page)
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
        writer.reset_translation(reader)  # or the writer would keep every reader in memory
    tree[NameObject("/ParentTreeNextKey")] = NumberObject(len(parents) // 2)
    stream = BytesIO()
    writer.write(stream)
    return stream.getvalue()
