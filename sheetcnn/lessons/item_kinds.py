"""The kinds of item that a lesson file can hold."""

from importlib import import_module

from sheetcnn.exercises.base import Context, Exercise
from sheetcnn.toml_table import Table

# module: its kinds. Each is a function of that name, with _ for -, from (item, context).
KINDS = {
    "exercises.laptop": ("task", "colours", "brackets", "predict", "read-off", "blocks"),
    "exercises.maps": ("chain", "convolve", "relu", "pool", "flatten"),
    "exercises.patch": ("patch",),
    "exercises.puzzles": ("match-kernel", "missing-input", "find-mistake", "pixel-art"),
    "exercises.counting": ("vote", "output-size", "count", "layers"),
    "topics.detection.exercises": (
        "classify-or-detect",
        "owner",
        "decode-box",
        "count-iou",
        "suppress",
    ),
    "exercises.quiz": ("text", "question", "choice", "order", "true-false", "gap"),
}
_MODULES = {kind: module for module, kinds in KINDS.items() for kind in kinds}
_LAYERS = ("convolution", "relu", "pool", "flatten", "dense")


def make_exercise(item: Table, context: Context) -> Exercise | None:
    """None if the item does not apply to this lesson's network."""
    kind = item.choice("kind", list(_MODULES))
    if "only_with" in item:
        wanted, network = item.choice("only_with", _LAYERS), context.lesson.topic.network
        if not network or wanted not in (type(layer).__name__.lower() for layer in network.layers):
            return None
    module = import_module(f"sheetcnn.{_MODULES[kind]}")
    exercise: Exercise | None = getattr(module, kind.replace("-", "_"))(item, context)
    return exercise
