"""The zip that both formats are."""

import zipfile
from collections.abc import Iterable
from typing import BinaryIO


def write_zip(stream: BinaryIO, members: Iterable[tuple[str, Iterable[str | bytes]]]) -> None:
    """Members opened by name carry no date, so the same workbook gives the same bytes."""
    with zipfile.ZipFile(stream, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for name, chunks in members:
            is_stored = name == "mimetype"  # ODF wants its first member uncompressed
            with archive.open(zipfile.ZipInfo(name) if is_stored else name, "w") as member:
                for chunk in chunks:
                    member.write(chunk.encode() if isinstance(chunk, str) else chunk)
