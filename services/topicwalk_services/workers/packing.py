"""A batch on its way through Redis, whose network and one thread all workers share."""

import sys
from typing import TypeVar

import msgspec
import numpy as np

if sys.version_info >= (3, 14):
    from compression import zstd
else:
    from backports import zstd

T = TypeVar("T")


def _encode(array: np.ndarray) -> tuple[str, tuple[int, ...], bytes]:
    """Integers go as planes of bytes, of which the high ones are nearly constant.

    Weights go as they are: they have few distinct values, which repeat whole.
    """
    data = np.ascontiguousarray(array).reshape(-1).view(np.uint8)
    if array.dtype.kind in "iu":
        data = np.ascontiguousarray(data.reshape(-1, array.itemsize).T).reshape(-1)
    return array.dtype.str, array.shape, zstd.compress(data.data, 1)


def _decode(_: type, value: tuple[str, list[int], bytes]) -> np.ndarray:
    dtype, shape = np.dtype(value[0]), value[1]
    data = np.frombuffer(zstd.decompress(value[2]), np.uint8)
    if dtype.kind not in "iu":
        return data.copy().view(dtype).reshape(shape)
    return np.stack(list(data.reshape(dtype.itemsize, -1)), axis=1).view(dtype).reshape(shape)


def pack(batch: object) -> bytes:
    return msgspec.msgpack.encode(batch, enc_hook=_encode)


def unpack(data: bytes, kind: type[T]) -> T:
    return msgspec.msgpack.decode(data, type=kind, dec_hook=_decode)
