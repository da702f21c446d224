"""The shared library, as native/exports.h declares it."""

import ctypes
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from ctypes import POINTER, c_bool, c_char_p, c_int, c_int32, c_size_t, c_uint32, c_uint64, c_void_p
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

ALIGNMENT = 16


class Vector(ctypes.Structure):
    _fields_ = (("data", c_void_p), ("count", c_uint32))

    def read(self, dtype: DTypeLike) -> NDArray[Any]:
        """A copy of the elements."""
        return np.frombuffer(ctypes.string_at(self.data, self.count * np.dtype(dtype).itemsize), dtype).copy()


class Declaration(ctypes.Structure):
    _fields_ = (
        ("name", c_char_p),
        ("type", c_char_p),
        ("dims", Vector),
        ("shape_signature", Vector),
        ("scales", Vector),
        ("zero_points", Vector),
        ("values", Vector),
        ("channel_axis", c_int32),
    )


class Subgraph(ctypes.Structure):
    _fields_ = (("inputs", Vector), ("outputs", Vector), ("tensor_count", c_uint32))


class Signature(ctypes.Structure):
    _fields_ = (("name", c_char_p), ("subgraph", c_uint32), ("input_count", c_uint32), ("output_count", c_uint32))


class View(ctypes.Structure):
    _fields_ = (("data", c_void_p), ("type", c_char_p), ("dims", Vector), ("index", c_int32))


class Shared(ctypes.Structure):
    _fields_ = (
        ("container", c_char_p),
        ("name", c_char_p),
        ("type", c_char_p),
        ("called_subgraph", c_int32),
        ("offset", c_uint32),
        ("bytes", c_uint32),
    )


class Loaded(ctypes.Structure):
    _fields_ = (("net", c_void_p), ("state", c_void_p), ("shared", POINTER(Shared)), ("shared_count", c_size_t))


class Fact(ctypes.Structure):
    _fields_ = (("path", c_char_p * 3), ("text", c_char_p), ("number", c_uint64))


class Facts(ctypes.Structure):
    _fields_ = (
        ("facts", POINTER(Fact)),
        ("count", c_size_t),
        ("kernels", POINTER(c_char_p)),
        ("kernel_count", c_size_t),
    )


_library = ctypes.CDLL(str(Path(__file__).with_name("libsnugml.dll" if sys.platform == "win32" else "libsnugml.so")))


def _declare(name: str, result: Any, *parameters: Any) -> Callable[..., Any]:
    return ctypes.CFUNCTYPE(result, *parameters)((f"snugml_{name}", _library))


version = _declare("version", c_char_p)
_failure = _declare("failure", c_char_p)
_finish = _declare("finish", None)
model_bytes = _declare("model_bytes", c_size_t)
open_model = _declare("open", c_bool, c_void_p, c_void_p, c_size_t)
subgraph_count = _declare("subgraph_count", c_uint32, c_void_p)
signature_count = _declare("signature_count", c_uint32, c_void_p)
read_subgraph = _declare("read_subgraph", Subgraph, c_void_p, c_uint32)
read_tensor = _declare("read_tensor", Declaration, c_void_p, c_uint32, c_uint32)
read_signature = _declare("read_signature", Signature, c_void_p, c_uint32)
signature_tensor = _declare("signature_tensor", c_char_p, c_void_p, c_uint32, c_uint32, POINTER(c_uint32))
measure = _declare("measure", c_bool, c_void_p, c_char_p, c_bool, c_uint32, POINTER(c_size_t))
load = _declare("load", c_bool, c_void_p, c_char_p, c_bool, c_uint32, c_void_p, c_size_t, POINTER(Loaded))
view_count = _declare("view_count", c_size_t, c_void_p)
view_at = _declare("view_at", View, c_void_p, c_size_t)
invoke = _declare("invoke", c_char_p, c_void_p, POINTER(c_int32))
reset = _declare("reset", c_char_p, c_void_p)
plan = _declare("plan", c_bool, c_int, POINTER(c_char_p), POINTER(Facts))
compile_model = _declare("compile", c_bool, c_int, POINTER(c_char_p), POINTER(Facts))

_turn = threading.Lock()


def text(untrusted: bytes) -> str:
    return untrusted.decode(errors="backslashreplace")


@contextmanager
def calling(error: type[Exception], function: Callable[..., bool], *arguments: Any) -> Iterator[None]:
    """Calls a function that can fail. What it allocated lasts until the block ends."""
    with _turn:
        try:
            if not function(*arguments):
                raise error(text(_failure()))
            yield
        finally:
            _finish()


def call(error: type[Exception], function: Callable[..., bool], *arguments: Any) -> None:
    with calling(error, function, *arguments):
        pass


def aligned_bytes(size: int) -> NDArray[np.uint8]:
    room = np.zeros(size + ALIGNMENT, np.uint8)
    return room[-room.ctypes.data % ALIGNMENT :][:size]
