"""One subgraph, loaded."""

import ctypes
import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _native
from ._model import Model, has_array_form
from ._variables import Copy, Identity, Variables


class Net:
    """`arrays` has, by tensor index, the inputs where they lie in the arena, and a copy of each result.

    A result may share its memory with an input, so only a copy outlives the writing of the next inputs.
    """

    def __init__(
        self, model: Model, variables: Variables, subgraph: int, signature: bytes | None, keep_tensors: bool, hop: int
    ) -> None:
        self._model = model  # the net points into it
        self._variables = variables
        request, size = (model.handle, signature, keep_tensors, hop), ctypes.c_size_t()
        _native.call(RuntimeError, _native.measure, *request, size)
        self._arena = _native.aligned_bytes(size.value)
        loaded = _native.Loaded()
        with _native.calling(RuntimeError, _native.load, *request, self._arena.ctypes.data, size, loaded):
            self._handle = loaded.net
            state = self._arena[loaded.state - self._arena.ctypes.data :]
            self._copies: dict[Identity, Copy] = {}
            for each in loaded.shared[: loaded.shared_count]:
                identity = Identity(_native.text(each.container), _native.text(each.name), each.called_subgraph)
                self._copies[identity] = Copy(each.type.decode(), state[each.offset :][: each.bytes])

        self.inputs = model.inputs(subgraph)
        self.arrays: dict[int, NDArray[Any]] = {}
        self._results: list[tuple[NDArray[Any], NDArray[Any]]] = []
        if hop and self.inputs[0] in model.outputs(subgraph):
            raise RuntimeError(
                f"tensor {self.inputs[0]} cannot be both a hop of the input and the whole window's output"
            )
        for position in range(_native.view_count(self._handle)):
            view = _native.view_at(self._handle, position)
            if view.index not in self.arrays and has_array_form(view.type):
                self._adopt(view)

    def _adopt(self, view: Any) -> None:
        dtype, shape = np.dtype(view.type.decode()), view.dims.read(np.int32).tolist()
        size = math.prod(shape) * dtype.itemsize
        if size and not view.data:
            return
        memory = (ctypes.c_char * size).from_address(view.data or self._arena.ctypes.data)
        vars(memory)["owners"] = self._arena, self._model  # so that an array can outlive the net
        live = np.frombuffer(memoryview(memory), dtype).reshape(shape)
        if view.index in self.inputs:
            self.arrays[view.index] = live
        else:
            self.arrays[view.index] = np.zeros_like(live)
            self._results.append((self.arrays[view.index], live))

    def input(self, index: int) -> NDArray[Any]:
        if index not in self.inputs or index not in self.arrays:
            raise ValueError(f"expected the index of an input, one of {self.inputs}, but got {index}")
        return self.arrays[index]

    def write(self, index: int, value: NDArray[Any]) -> None:
        target = self.input(index)
        if (value.dtype, value.shape) != (target.dtype, target.shape):
            expected, actual = (f"{array.dtype} {list(array.shape)}" for array in (target, value))
            raise ValueError(f"cannot set tensor {index}: expected {expected}, but got {actual}")
        with self._variables.lock:
            target[...] = value

    def invoke(self) -> None:
        operator = ctypes.c_int32()
        with self._variables.lent_to(self._copies):
            if failure := _native.invoke(self._handle, operator):
                raise RuntimeError(f"operator {operator.value}: " * (operator.value >= 0) + failure.decode())
            for result, live in self._results:
                result[...] = live

    def reset(self) -> None:
        with self._variables.lock:
            if failure := _native.reset(self._handle):
                raise RuntimeError(failure.decode())
