"""The names of layers, which are also the names of their sheets."""

import re
from collections import Counter
from collections.abc import Sequence

from sheetcnn.layers.convolution import Convolution
from sheetcnn.layers.dense import Dense
from sheetcnn.layers.flatten import Flatten
from sheetcnn.layers.global_pool import GlobalPool
from sheetcnn.layers.pad import Pad
from sheetcnn.layers.pool import Pool
from sheetcnn.layers.relu import ReLU
from sheetcnn.layers.scale import Scale
from sheetcnn.layers.sigmoid import Sigmoid
from sheetcnn.layers.softmax import Softmax
from sheetcnn.layers.tanh import Tanh
from sheetcnn.network.layer import Layer

# Each kind of layer: its word in a network file, and its sheet's name unless it is given one.
KINDS: dict[type[Layer], tuple[str, str]] = {
    Convolution: ("convolution", "Conv"),
    ReLU: ("relu", "ReLU"),
    Sigmoid: ("sigmoid", "Sigmoid"),
    Tanh: ("tanh", "Tanh"),
    Pool: ("pool", "Pool"),
    GlobalPool: ("global_pool", "GlobalPool"),
    Flatten: ("flatten", "Flatten"),
    Dense: ("dense", "Dense"),
    Softmax: ("softmax", "Softmax"),
    Scale: ("scale", "Scaled"),
    Pad: ("pad", "Padded"),
}
KIND_BY_WORD = {word: kind for kind, (word, _) in KINDS.items()}
WEIGHTS_SHEETS: dict[type[Layer], str] = {Convolution: "Kernels", Dense: "Weights"}
# Other sheets of a workbook; Excel keeps History for itself.
RESERVED = (
    *("Input", "Overview", "Trace", "Check", "Loss"),
    *("Boxes", "Ranking", "IoU", "Suppression", "History"),
)
MAX_NAME = 20  # leaves room for a prefix within Excel's 31 characters
CONTROL_CHARACTER = re.compile(r"[\x00-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")
FORBIDDEN = "[]:*?/\\'\"!"


def default_names(kinds: Sequence[type[Layer]]) -> list[tuple[str, str]]:
    """Each layer's name and its weights' name, numbered when its kind repeats."""
    totals, seen, names = Counter(kinds), Counter[type[Layer]](), []
    for kind in kinds:
        seen[kind] += 1
        number = seen[kind] if totals[kind] > 1 else ""
        names.append((f"{KINDS[kind][1]}{number}", f"{WEIGHTS_SHEETS.get(kind, '')}{number}"))
    return names


def has_control_characters(text: str) -> bool:
    return CONTROL_CHARACTER.search(text) is not None


def name_problem(name: str) -> str | None:
    """What a sheet's name must be, if this one is not."""
    if not 1 <= len(name) <= MAX_NAME or name != name.strip():
        return f"a name of 1 to {MAX_NAME} characters with no space at either end"
    if set(name) & set(FORBIDDEN) or has_control_characters(name):
        return f"a name on one line with none of {' '.join(FORBIDDEN)}"
    if name.casefold() in map(str.casefold, RESERVED):
        return f"a name other than {', '.join(RESERVED)}, which other sheets use"
    return None
