"""Weights in an .npz, as arrays named "Conv1.weights" and "Conv1.bias". Nothing is unpickled."""

import zlib
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import BinaryIO
from zipfile import BadZipFile, ZipFile

import numpy as np

from sheetcnn.arrays import Array
from sheetcnn.errors import SheetcnnError
from sheetcnn.limits import MAX_CELLS
from sheetcnn.network.model import Weights


def read_weights(path: Path, layer_names: Iterable[str]) -> dict[str, Weights]:
    """The weights of those of the layers that the file has."""
    try:
        with ZipFile(path) as archive:
            if sum(entry.file_size for entry in archive.infolist()) > 9 * MAX_CELLS:
                raise SheetcnnError(
                    f"{path} holds more than {MAX_CELLS:,} weights. Use a smaller network."
                )
            return {
                name: Weights(values, _read_array(archive, f"{name}.bias"))
                for name in layer_names
                if (values := _read_array(archive, f"{name}.weights")) is not None
            }
    except OSError as error:
        raise SheetcnnError(
            f"Cannot open the weights in {path}: {error.strerror}. "
            "Keep that file beside the network's .toml."
        ) from error
    except (BadZipFile, EOFError, MemoryError, TypeError, ValueError, zlib.error) as error:
        raise SheetcnnError(
            f"{path} is damaged or is not an .npz of plain numbers. Copy it again, or train again."
        ) from error


def write_weights(weights: Mapping[str, Weights], stream: BinaryIO) -> None:
    arrays = {f"{name}.weights": part.values for name, part in weights.items()}
    arrays |= {f"{name}.bias": part.bias for name, part in weights.items() if part.bias is not None}
    np.savez_compressed(stream, **arrays)  # type: ignore[arg-type]


def _read_array(archive: ZipFile, name: str) -> Array | None:
    if f"{name}.npy" not in archive.namelist():
        return None
    with archive.open(f"{name}.npy") as stream:
        array = np.lib.format.read_array(stream, allow_pickle=False)
    return array.astype(np.float64, casting="same_kind")
