"""Load a network by name or from a file, and find out what an ONNX model expects."""

from dataclasses import replace
from pathlib import Path

from sheetcnn import catalogue
from sheetcnn.errors import SheetcnnError
from sheetcnn.network.checks import check_network
from sheetcnn.network.model import Network
from sheetcnn.network.scaling import PerChannel, given_scaling
from sheetcnn.reading.networks.file import read_network


def load_network(
    name_or_path: str | Path,
    *,
    pixel_divisor: float | None = None,
    mean: PerChannel | None = None,
    std: PerChannel | None = None,
) -> Network:
    """A built-in network, a .toml or an .onnx. Its `notes` say what was chosen for it.

    Pixels become (pixel / `pixel_divisor` − `mean`) / `std`, in place of the usual scaling.
    """
    scaling = given_scaling(pixel_divisor, mean, std)
    path = catalogue.find("networks", name_or_path)
    if path.suffix.lower() in (".npz", ".pt", ".pth", ".h5", ".keras"):
        raise SheetcnnError(
            f"{path} is not a network file. Give the network's .toml, or export the model as .onnx."
        )
    if path.suffix.lower() == ".onnx":
        from sheetcnn.reading.onnx.digit_trial import with_input_found
        from sheetcnn.reading.onnx.importing import import_onnx

        network = check_network(with_input_found(import_onnx(path), scaling), str(path))
    else:
        network = read_network(path, scaling)
    return replace(network, divisor_is_given=pixel_divisor is not None)
