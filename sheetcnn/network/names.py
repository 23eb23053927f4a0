"""The names of layers, which are also the names of their sheets."""

import re
from collections import Counter
from collections.abc import Sequence

from sheetcnn.network.layer import Layer, Weighted

# Other sheets of a workbook; Excel keeps History for itself.
RESERVED = (
    *("Input", "Overview", "Trace", "Check", "Loss"),
    *("Boxes", "Ranking", "IoU", "Suppression", "History"),
)
MAX_NAME = 20  # leaves room for a prefix within Excel's 31 characters
CONTROL_CHARACTER = re.compile(r"[\x00-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")
FORBIDDEN = "[]:*?/\\'\"!"


def default_names(kinds: Sequence[type[Layer]]) -> list[dict[str, str]]:
    """Each layer's `name`, and any `weights_name`, numbered when its kind repeats."""
    totals, seen, names = Counter(kinds), Counter[type[Layer]](), []
    for kind in kinds:
        seen[kind] += 1
        number = seen[kind] if totals[kind] > 1 else ""
        names.append({"name": f"{kind.default_name}{number}"})
        if issubclass(kind, Weighted):
            names[-1]["weights_name"] = f"{kind.default_weights_name}{number}"
    return names


def name_problem(name: str) -> str | None:
    """What a sheet's name must be, if this one is not."""
    if not 1 <= len(name) <= MAX_NAME or name != name.strip():
        return f"a name of 1 to {MAX_NAME} characters with no space at either end"
    if set(name) & set(FORBIDDEN) or CONTROL_CHARACTER.search(name):
        return f"a name on one line with none of {' '.join(FORBIDDEN)}"
    if name.casefold() in map(str.casefold, RESERVED):
        return f"a name other than {', '.join(RESERVED)}, which other sheets use"
    return None
