"""The resource variables of a model, which its signatures share."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray


class Identity(NamedTuple):
    """A variable's names, or the subgraph that initializes variables once for all signatures."""

    container: str
    name: str
    called_subgraph: int


class Copy(NamedTuple):
    """One net's own memory for a variable."""

    type: str
    memory: NDArray[np.uint8]

    def __str__(self) -> str:
        return f"{self.memory.size} bytes of {self.type}"


class Variables:
    """Each net has its own copy of the variables that it uses, which is brought up to date before it runs."""

    def __init__(self) -> None:
        self.lock = threading.Lock()  # held while any of the nets is written or run
        self._newest: dict[Identity, Copy] = {}

    @contextmanager
    def lent_to(self, copies: dict[Identity, Copy]) -> Iterator[None]:
        with self.lock:
            for identity, copy in copies.items():
                newest = self._newest.get(identity, copy)
                if newest is not copy:
                    if str(newest) != str(copy):
                        raise RuntimeError(
                            f"variable {identity.name!r} holds {newest}, but this signature needs {copy}"
                        )
                    copy.memory[:] = newest.memory
            self._newest |= copies
            yield
