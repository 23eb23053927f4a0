"""One comparison, for every test, of a workbook's expected values with an engine's."""

from math import isclose

from sheetcnn.spreadsheet.dialects import address
from sheetcnn.spreadsheet.write import save


def differences(workbook, found, relative=1e-9, absolute=1e-11):
    """Every cell whose value in `found` is not the one that the reference gave it."""
    wrong = []
    for block in workbook.blocks():
        if block.values is None:
            continue
        cells = block.cells
        places = cells.places()
        for place, expected in zip(places, block.values.ravel().tolist(), strict=True):
            got = found[cells.sheet].get(place)
            if isinstance(expected, str):
                same = (got or "") == expected
            else:
                same = isinstance(got, int | float) and isclose(
                    got, expected, rel_tol=relative, abs_tol=absolute
                )
            if not same:
                wrong.append(f"{cells.sheet}!{address(*place)} is {got!r}, not {expected!r}")
    return wrong


def assert_recalculates(workbooks, folder, engine, endings=("ods", "xlsx"), **tolerance):
    """Save each workbook in each format, recalculate it, and compare every cell."""
    saved = [
        (book, folder / f"{n}.{ending}") for n, book in enumerate(workbooks) for ending in endings
    ]
    for book, path in saved:
        save(book, [path])
    results = engine([path for _, path in saved], folder / "engine")
    for (book, path), found in zip(saved, results, strict=True):
        wrong = differences(book, found, **tolerance)
        assert not wrong, f"{path.name}: {wrong[:6]}"
