"""Runs a model on Snug and on its peers. Each gives one array for each output, with a first axis of frames."""

import contextlib
import functools
import json
import multiprocessing
import os
import pickle
import subprocess
import tempfile
from collections.abc import Callable, Iterator
from multiprocessing.connection import Connection
from pathlib import Path
from typing import Any

import numpy as np
import tensorflow as tf
from numpy.typing import NDArray
from tflite_micro.python.tflite_micro import runtime
from tflite_micro.tensorflow.lite.micro.python.schema_py_generated import Model

Array = NDArray[Any]
Peer = Callable[[bytes, list[Array]], list[Array]]
SNUG = os.environ.get("SNUG", "build/snug")
FRAMES = 3
PEER_SECONDS = 60


class RefusedError(Exception):
    def __init__(self, status: int, message: str) -> None:
        super().__init__(message or f"snug ends with status {status}")
        self.crashed = status != 1


class Snug:
    """The command. planted.py makes faulty ones from it."""

    def run(self, model: bytes, inputs: list[Array], outputs: int, flags: list[str]) -> list[bytes]:
        with tempfile.TemporaryDirectory() as name:
            return run_command(Path(name), model, inputs, outputs, flags)

    def dump(self, model: bytes, inputs: list[Array], outputs: int, flags: list[str]) -> dict[int, Array]:
        """Every frame of the main subgraph's tensors, by index."""
        with tempfile.TemporaryDirectory() as name:
            run_command(Path(name), model, inputs, outputs, [*flags, "--dump", f"{name}/dump"])
            listed = json.loads(Path(name, "dump/tensors.json").read_text())["tensors"]
            return {tensor["index"]: read_dumped(Path(name, "dump"), tensor) for tensor in listed}


def read_dumped(folder: Path, tensor: dict[str, Any]) -> Array:
    values: Array = np.load(folder / tensor["file"])
    return values.view(np.complex64)[..., 0] if tensor["type"] == "complex64" else values


def run_command(folder: Path, model: bytes, inputs: list[Array], outputs: int, flags: list[str]) -> list[bytes]:
    (folder / "model.tflite").write_bytes(model)
    command = [SNUG, "run", f"{folder}/model.tflite", *flags]
    for k, frames in enumerate(inputs):
        frames.tofile(folder / f"in{k}.bin")
        command += ["--input", f"{folder}/in{k}.bin"]
    for k in range(outputs):
        command += ["--output", f"{folder}/out{k}.bin"]
    result = subprocess.run(command, capture_output=True, text=True, check=False)
    if result.returncode:
        raise RefusedError(result.returncode, result.stderr.strip())
    return [(folder / f"out{k}.bin").read_bytes() for k in range(outputs)]


def tflm(model: bytes, inputs: list[Array]) -> list[Array]:
    interpreter = runtime.Interpreter.from_bytes(model, arena_size=1 << 22)
    outputs = Model.GetRootAs(model).Subgraphs(0).OutputsLength()
    results = []
    for frame in range(FRAMES):
        for k, frames in enumerate(inputs):
            interpreter.set_input(np.asarray(frames[frame]), k)
        interpreter.invoke()
        results.append([np.array(interpreter.get_output(k)) for k in range(outputs)])
    return [np.stack(frames) for frames in zip(*results, strict=True)]


def litert(model: bytes, inputs: list[Array]) -> list[Array]:
    return run_litert(model, inputs, tf.lite.experimental.OpResolverType.BUILTIN_REF)


def optimized_litert(model: bytes, inputs: list[Array]) -> list[Array]:
    """For the operators and versions that the reference kernels lack."""
    return run_litert(model, inputs, tf.lite.experimental.OpResolverType.BUILTIN_WITHOUT_DEFAULT_DELEGATES)


def run_litert(model: bytes, inputs: list[Array], kernels: Any) -> list[Array]:
    interpreter = tf.lite.Interpreter(model_content=model, experimental_op_resolver_type=kernels)
    interpreter.allocate_tensors()
    results = []
    for frame in range(FRAMES):
        for details, frames in zip(interpreter.get_input_details(), inputs, strict=True):
            interpreter.set_tensor(details["index"], np.asarray(frames[frame]))
        interpreter.invoke()
        results.append([interpreter.get_tensor(details["index"]) for details in interpreter.get_output_details()])
    return [np.stack(frames) for frames in zip(*results, strict=True)]


PEERS: list[Peer] = [tflm, litert, optimized_litert]


@contextlib.contextmanager
def child_process(function: Callable[..., None], *arguments: object) -> Iterator[Connection]:
    """Runs function(connection, *arguments) with its chatter hidden, and gives the other end of the pipe."""

    def run_quietly() -> None:
        if "DIFFERENTIAL_VERBOSE" not in os.environ:
            os.dup2(os.open(os.devnull, os.O_WRONLY), 2)
        function(theirs, *arguments)

    ours, theirs = multiprocessing.Pipe()
    child = multiprocessing.get_context("fork").Process(target=run_quietly, daemon=True)
    child.start()
    theirs.close()
    try:
        yield ours
    finally:
        child.kill()
        child.join()


def ask(peer: Peer, model: bytes, inputs: list[Array]) -> list[Array] | None:
    """The peer's outputs, or None if it refuses. Answers are remembered, as each plan mostly asks the same."""
    return ask_once(peer, model, pickle.dumps(inputs))


def serve_peers(connection: Connection) -> None:
    while True:
        peer, model, inputs = connection.recv()
        try:
            connection.send(peer(model, pickle.loads(inputs)))
        except (RuntimeError, ValueError):
            connection.send(None)


class PeerProcess:
    """The peers run in a process of their own, as they may refuse by aborting. It then starts again."""

    def __init__(self) -> None:
        self.running = contextlib.ExitStack()
        self.connection: Connection | None = None

    def ask(self, peer: Peer, model: bytes, inputs: bytes) -> list[Array] | None:
        self.connection = self.connection or self.running.enter_context(child_process(serve_peers))
        with contextlib.suppress(EOFError, ConnectionError):
            self.connection.send((peer, model, inputs))
            if self.connection.poll(PEER_SECONDS):
                outputs: list[Array] | None = self.connection.recv()
                return outputs
        self.running.close()
        self.connection = None
        return None


ask_once = functools.lru_cache(maxsize=1024)(PeerProcess().ask)
