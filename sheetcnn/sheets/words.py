"""What the sheets say about each layer."""

from dataclasses import replace

from sheetcnn.arrays import Shape, describe_shape
from sheetcnn.layers.convolution import Convolution
from sheetcnn.layers.dense import Dense
from sheetcnn.layers.flatten import Flatten
from sheetcnn.layers.global_pool import GlobalPool
from sheetcnn.layers.pad import Pad
from sheetcnn.layers.pool import Pool, PoolMode
from sheetcnn.layers.relu import ReLU
from sheetcnn.layers.scale import Scale
from sheetcnn.layers.sigmoid import Sigmoid
from sheetcnn.layers.softmax import Softmax
from sheetcnn.layers.tanh import Tanh
from sheetcnn.network.layer import Layer, Pair, Weighted
from sheetcnn.network.model import Weights

EDITABLE = "Cells with a blue edge are yours to change: every later sheet follows."
GRADIENT = "A gradient is how fast the loss rises as that one number rises."
TIES = "In a tie, the first in reading order wins."


def overlaps(layer: Pool) -> bool:
    return any(side > step for side, step in zip(layer.size, layer.stride, strict=True))


def count(number: int, thing: str) -> str:
    return f"{number:,} {thing}{'s' * (number != 1)}"


def parameters(*weights: Weights) -> str:
    """Weights and biases together are parameters."""
    biased = any(each.bias is not None for each in weights)
    return count(sum(each.count for each in weights), "parameter" if biased else "weight")


def summary(layer: Layer) -> str:
    """A few words for Overview."""
    match layer:
        case Scale():
            return f"{layer.in_words().capitalize()}."
        case Pad():
            return "Add a border of zeros."
        case Convolution():
            return "Slide the kernel: multiply and add."
        case ReLU():
            return "Negatives become 0."
        case Sigmoid():
            return "Squeeze into 0 to 1."
        case Tanh():
            return "Squeeze into −1 to 1."
        case Pool():
            return f"The {_kept(layer.mode)} of each {describe_shape(layer.size)}."
        case GlobalPool():
            return f"The {_kept(layer.mode)} of each map."
        case Flatten():
            return "Make one list."
        case Dense():
            return "Weigh and add."
        case Softmax():
            return "Turn scores into shares of 100%."
    raise TypeError(f"No words for {layer}")


def _kept(mode: PoolMode) -> str:
    return "largest" if mode == "max" else "average"


def _steps(stride: Pair) -> str:
    down, across = stride
    if down != across:
        return f"{across} across and {down} down"
    return "one cell" if down == 1 else f"{down} cells"


def explanation(layer: Layer, source: str, shape: Shape, has_bias: bool) -> str:
    """The note on a layer's sheet. `shape` is that of its source."""
    bias = ", plus the bias" if has_bias else ""
    match layer:
        case Scale() if layer.normalises:
            return (
                f"Take each number of {source}, and {layer.in_words()}. This is normalising: it "
                "gives the numbers the middle and the spread that the network learnt from."
            )
        case Scale():
            return f"Each number of {source} divided by {layer.divisor:g}, to keep the sums small."
        case Pad():
            return f"{source} with a border of zeros, so that the kernel can reach its edges."
        case Convolution():
            channels = f", over all {shape[0]} maps" if shape[0] > 1 else ""
            maps = " Each kernel makes one map." if layer.kernels > 1 else ""
            return (
                f"Each cell is a {describe_shape(layer.size)} window of {source} multiplied by "
                f"{layer.weights_name}, cell by cell, and added up{channels}{bias}. The window "
                f"moves {_steps(layer.stride)} at a time.{maps}"
            )
        case ReLU():
            return f"Every negative number of {source} becomes 0. The others stay as they are."
        case Sigmoid():
            return f"Each number z of {source} becomes 1 ÷ (1 + e^−z), which is between 0 and 1."
        case Tanh():
            return f"Each number of {source} is squeezed to between −1 and 1, keeping its sign."
        case Pool():
            leftover = any(
                (n - k) % s for n, k, s in zip(shape[1:], layer.size, layer.stride, strict=True)
            )
            return (
                f"Each cell is the {_kept(layer.mode)} of a {describe_shape(layer.size)} block of "
                f"{source}. The block moves {_steps(layer.stride)} at a time."
                + " Rows or columns that do not fill a block are dropped."
                * leftover
            )
        case GlobalPool():
            return f"Each number is the {_kept(layer.mode)} of one whole map of {source}."
        case Flatten():
            return f"The numbers of {source} in one list, row by row. None of them changes."
        case Dense():
            return (
                f"Each number is every number of {source} times its weight in one column of "
                f"{layer.weights_name}, all added up{bias}."
            )
        case Softmax():
            return (
                f"The scores on {source} become probabilities that add up to 100%. First each "
                "becomes e^(score − the top score), which is never negative. Then each is divided "
                "by their total."
            )
    raise TypeError(f"No words for {layer}")


def backward_summary(layer: Layer) -> str:
    """A few words to stand beside `summary`."""
    match layer:
        case Scale():
            return f"{replace(layer, mean=(0,)).in_words().capitalize()}."
        case Pad():
            return "Drop the border."
        case Convolution():
            return "Slide the flipped kernel: multiply and add."
        case ReLU():
            return "Pass it on only where the number was above 0."
        case Sigmoid():
            return "Multiply by the slope, y × (1 − y)."
        case Tanh():
            return "Multiply by the slope, 1 − y²."
        case Pool() | GlobalPool():
            return "The winner takes it all." if layer.mode == "max" else "Share it out equally."
        case Flatten():
            return "Put the list back in its shape."
        case Dense():
            return "Weigh and add, with the same weights."
        case Softmax():
            return "Take away the average gradient, and multiply by y."
    raise TypeError(f"No words for {layer}")


def backward_explanation(layer: Layer, source: str, gradient: str) -> str:
    """How the gradient on the sheet `gradient` gets back through the layer to its source."""
    match layer:
        case Scale() if layer.normalises:
            steps = replace(layer, mean=(0,)).in_words()
            return f"Take each number of {gradient}, and {steps}. Subtracting changes no slope."
        case Scale():
            return f"Each number of {gradient} is divided by {layer.divisor:g} too."
        case Pad():
            return f"{gradient} without its border."
        case Convolution():
            return (
                "Each cell collects a gradient from every window that it was in, times the weight "
                f"that lay on it. That is the flipped kernel sliding over {gradient}, padded."
            )
        case ReLU():
            return f"{gradient} where {source} is above 0. Elsewhere, and at exactly 0, it is 0."
        case Sigmoid():
            return f"{gradient} × y × (1 − y), where y is the number on {layer.name}."
        case Tanh():
            return f"{gradient} × (1 − y²), where y is the number on {layer.name}."
        case Pool() | GlobalPool():
            taken = (
                f"The winner takes the whole of its number on {gradient}, and the others get 0. "
                f"{TIES}"
                if layer.mode == "max"
                else f"Each number of {gradient} is shared equally by the cells that made it."
            )
            overlap = isinstance(layer, Pool) and overlaps(layer)
            return taken + " Where blocks overlap, their gradients add up." * overlap
        case Flatten():
            return f"The numbers of {gradient}, put back in the shape of {source}."
        case Dense():
            return (
                f"Each number is one row of {layer.weights_name} times {gradient} laid as a row, "
                "all added up."
            )
        case Softmax():
            return f"y × ({gradient} − the total of y × {gradient}), where y is on {layer.name}."
    raise TypeError(f"No words for {layer}")


def learning_explanation(layer: Weighted, source: str, gradient: str) -> str:
    """How the gradients of a layer's weights come about."""
    if isinstance(layer, Dense):
        return (
            f"A weight's gradient is its number on {source} times its column's number on "
            f"{gradient}. The last row is {gradient} laid as a row, which is also the gradient "
            "of a bias."
        )
    return (
        f"A weight's gradient is every number of {source} that it met, times the number on "
        f"{gradient} of the cell that it helped to make, all added up. A bias's gradient is the "
        "total of its map there."
    )


def weights_explanation(layer: Weighted) -> str:
    if isinstance(layer, Dense):
        return (
            f"One column for each number of {layer.name}, one row for each number that comes in. "
            "A positive weight votes for its column, and a negative one against."
        )
    return (
        "A kernel is a small grid of weights. It slides over its input, and "
        f"{layer.name} is large wherever the input matches its pattern."
    )
