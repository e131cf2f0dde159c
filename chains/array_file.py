"""Flat arrays under a JSON header, opened by memory map.

The layout: 8 bytes that name the kind of file, the header's length as 8 little-endian bytes, the header, and
then each array at a multiple of 64 bytes from the start.
"""

import json
import math
import mmap
import os
import secrets
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from chains.errors import InputError

_ALIGNMENT = 64


def _aligned(size: int) -> int:
    return -(-size // _ALIGNMENT) * _ALIGNMENT


def write_arrays(
    path: str | Path, magic: bytes, version: int, facts: Mapping[str, Any], arrays: Mapping[str, NDArray[Any]]
) -> None:
    """Write under a temporary name and then rename, so that no reader meets half a file."""
    layout, size = {}, 0
    for name, array in arrays.items():
        layout[name] = {"type": array.dtype.str, "shape": array.shape, "offset": size}
        size += _aligned(array.nbytes)
    header = json.dumps({"version": version, "facts": facts, "arrays": layout}).encode()
    header = header.ljust(_aligned(16 + len(header)) - 16)
    path = Path(path)
    draft = path.with_name(f".{secrets.token_hex(8)}.part")
    try:
        with draft.open("xb") as file:
            file.write(magic + len(header).to_bytes(8, "little") + header)
            for array in arrays.values():
                file.write(np.ascontiguousarray(array).data)
                file.write(bytes(_aligned(array.nbytes) - array.nbytes))
        draft.replace(path)
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from error
    finally:
        draft.unlink(missing_ok=True)


def open_arrays(
    path: str | Path, magic: bytes, version: int, noun: str
) -> tuple[dict[str, Any], dict[str, NDArray[Any]]]:
    """The facts and the read-only arrays. `noun` names the kind of file in messages."""
    path = Path(path)
    with path.open("rb") as file:
        if file.read(8) != magic:
            raise InputError(f"{path.name} is not a Publius {noun}.")
        mapped = mmap.mmap(file.fileno(), os.fstat(file.fileno()).st_size, access=mmap.ACCESS_READ)
    body = 16 + int.from_bytes(mapped[8:16], "little")
    try:
        header = json.loads(mapped[16:body])
        if header["version"] == version:
            return header["facts"], {
                name: np.frombuffer(
                    mapped, np.dtype(entry["type"]), math.prod(entry["shape"]), body + entry["offset"]
                ).reshape(entry["shape"])
                for name, entry in header["arrays"].items()
            }
    except (ValueError, KeyError, TypeError, AttributeError, OverflowError, RecursionError) as error:
        raise InputError(f"{path.name} is cut short or damaged; make or download it again.") from error
    raise InputError(f"{path.name} has format version {header['version']}, not {version}; upgrade Publius.")
