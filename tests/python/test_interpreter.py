"""The installed package, used as scripts use LiteRT's interpreter."""

import copy
import gc
import pickle
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import models
import numpy as np
import pytest
from models import Operator, Tensor
from numpy.typing import NDArray
from snugml.interpreter import Interpreter, OpResolverType

CASES = Path(__file__).parents[1] / "fixtures/cases"
THREE = np.array([1, 2, 3], np.float32)


@pytest.fixture(autouse=True)
def in_empty_folder(tmp_path: Path, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.chdir(tmp_path)


def allocated(path: Path, **arguments: Any) -> Interpreter:
    interpreter = Interpreter(path, **arguments)
    interpreter.allocate_tensors()
    return interpreter


def frames_of(path: Path, details: dict[str, Any]) -> NDArray[Any]:
    return np.fromfile(path, details["dtype"]).reshape(-1, *details["shape"])


def check_case(interpreter: Interpreter, case: Path) -> None:
    inputs, outputs = (
        {each["index"]: frames_of(case / f"{side}{position}.bin", each) for position, each in enumerate(details)}
        for side, details in (("in", interpreter.get_input_details()), ("out", interpreter.get_output_details()))
    )
    for frame in range(len(next(iter(outputs.values())))):
        for index, frames in inputs.items():
            interpreter.set_tensor(index, frames[frame])
        interpreter.invoke()
        for index, frames in outputs.items():
            actual = interpreter.get_tensor(index)
            if frames.dtype.kind == "f":
                largest = np.abs(frames[np.isfinite(frames)]).max(initial=0)
                np.testing.assert_allclose(actual, frames[frame], rtol=0, atol=1e-5 * largest)
            else:
                np.testing.assert_array_equal(actual, frames[frame], strict=True)


@pytest.mark.parametrize("case", sorted(CASES.iterdir()), ids=lambda case: case.name)
def test_a_fixture_gives_its_outputs_and_again_after_a_reset(case: Path) -> None:
    interpreter = allocated(case / "model.tflite")
    check_case(interpreter, case)
    interpreter.reset_all_variables()
    check_case(interpreter, case)


def test_details_have_the_keys_and_types_of_litert() -> None:
    (details,) = Interpreter(models.identity([1, 4], "int8", 0.5, -3)).get_input_details()
    expected = {
        "name": "in",
        "index": 0,
        "shape": np.array([1, 4], np.int32),
        "shape_signature": np.array([1, 4], np.int32),
        "dtype": np.int8,
        "quantization": (0.5, -3),
        "quantization_parameters": {
            "scales": np.array([0.5], np.float32),
            "zero_points": np.array([-3], np.int32),
            "quantized_dimension": 0,
            "block_size": 0,
        },
        "sparsity_parameters": {},
    }
    assert repr(details) == repr(expected)


def test_weights_have_their_values_and_a_scale_for_each_channel() -> None:
    interpreter = Interpreter(CASES / "depthwise_conv_2d_int8_stride_same_relu6/model.tflite")
    (weights,) = (
        each for each in interpreter.get_tensor_details() if each["quantization_parameters"]["quantized_dimension"]
    )
    assert weights["quantization"] == (0.0, 0)
    assert weights["quantization_parameters"]["scales"].shape == (weights["shape"][3],)
    assert interpreter.get_tensor(weights["index"]).shape == tuple(weights["shape"])
    assert Interpreter(models.chain(offset=5)).get_tensor(1).tolist() == [5, 5, 5]


@pytest.mark.parametrize(
    ("code", "dtype"),
    [(5, np.bytes_), (11, np.complex128), (14, np.object_), (18, np.object_), (19, np.int8), (99, np.object_)],
)
def test_a_type_that_snug_refuses_still_has_details(code: int, dtype: type, monkeypatch: pytest.MonkeyPatch) -> None:
    monkeypatch.setitem(models.TYPES, "int8", code)
    interpreter = Interpreter(models.identity([2], "int8"))
    assert [each["dtype"] for each in interpreter.get_tensor_details()] == [dtype, dtype, np.int32]
    with pytest.raises(RuntimeError, match="is not supported"):
        interpreter.allocate_tensors()


def test_a_placeholder_shape_gives_way_to_the_loaded_one() -> None:
    tensors = [Tensor([2, 3]), Tensor([]), Tensor([1], "int32", values=[6])]
    interpreter = allocated(models.write_model(tensors, [Operator(models.NEG, [0], [1])], [0], [1]))
    (details,) = interpreter.get_output_details()
    assert details["shape"].tolist() == details["shape_signature"].tolist() == [2, 3]


def test_detection_outputs_have_their_shape_as_their_signature() -> None:
    for details in allocated(CASES / "named_detection_fast/model.tflite").get_output_details():
        assert details["shape_signature"].tolist() == details["shape"].tolist() != []


@pytest.mark.parametrize("name", ["resnet_int8", "add_float32_bcast_rank5", "read_variable_int8_stream"])
def test_inputs_start_at_zero(name: str) -> None:
    interpreter = allocated(CASES / name / "model.tflite")
    assert not any(interpreter.get_tensor(each["index"]).any() for each in interpreter.get_input_details())


@pytest.mark.parametrize("duplicate", [pickle.dumps, copy.deepcopy])
def test_an_interpreter_cannot_be_duplicated(duplicate: Any) -> None:
    for original in (
        Interpreter(models.chain()),
        allocated(models.chain()),
        allocated(models.chain()).get_signature_runner(),
    ):
        with pytest.raises(TypeError, match="cannot be pickled or deep-copied"):
            duplicate(original)


def test_inputs_survive_an_invoke() -> None:
    interpreter = allocated(models.chain())
    interpreter.set_tensor(0, THREE)
    for _ in range(2):
        interpreter.invoke()
        assert (interpreter.get_tensor(0).tolist(), interpreter.get_tensor(3).tolist()) == ([1, 2, 3], [6, 10, 14])


def test_outputs_survive_the_next_input() -> None:
    interpreter = allocated(models.identity([3]))
    interpreter.set_tensor(0, THREE)
    interpreter.invoke()
    interpreter.set_tensor(0, -THREE)
    assert interpreter.get_tensor(1).tolist() == [1, 2, 3]


def test_tensor_gives_views_that_outlive_the_interpreter() -> None:
    interpreter = allocated(models.chain())
    source, result, copied = interpreter.tensor(0)(), interpreter.tensor(3)(), interpreter.get_tensor(3)
    source[:] = THREE
    interpreter.invoke()
    del interpreter
    gc.collect()
    allocated(models.chain()).invoke()
    assert (source.tolist(), result.tolist(), copied.tolist()) == ([1, 2, 3], [6, 10, 14], [0, 0, 0])


def test_intermediate_tensors_are_read_only_if_preserved() -> None:
    with pytest.raises(ValueError, match="experimental_preserve_all_tensors"):
        allocated(models.chain()).get_tensor(4)
    interpreter = allocated(models.chain(), experimental_preserve_all_tensors=True)
    interpreter.set_tensor(0, THREE)
    interpreter.invoke()
    assert [interpreter.get_tensor(index).tolist() for index in (4, 2)] == [[2, 4, 6], [3, 5, 7]]


def test_content_is_copied_and_may_lie_anywhere() -> None:
    content = bytearray(b"\0" + models.chain().read_bytes())
    interpreter = Interpreter(None, memoryview(content)[1:], [], 4, OpResolverType.BUILTIN_REF)
    content[:] = bytes(len(content))
    assert interpreter.get_signature_runner()(tensor=THREE[::-1])["tensor"].tolist() == [14, 10, 6]


def two_signatures() -> bytes:
    """'double' in subgraph 0 and 'negate' in subgraph 1, each from x to y."""
    w = models.Writer()
    graphs, signatures = [], []
    for index, (name, operands) in enumerate([(b"double", [0, 0]), (b"negate", [0])]):
        tensors = w.tables([w.tensor(Tensor([3]), 0) for _ in range(2)])
        node = w.table({1: w.numbers(operands), 2: w.numbers([1])}, {0: index})
        graphs.append(w.table({0: tensors, 1: w.numbers([0]), 2: w.numbers([1]), 3: w.tables([node])}))
        sides = [w.tables([w.table({0: w.text(side)}, {1: tensor})]) for tensor, side in enumerate([b"x", b"y"])]
        signatures.append(w.table({0: sides[0], 1: sides[1], 2: w.text(name)}, {4: index}))
    codes = w.tables([w.table({}, {0: code, 3: code}) for code in (models.ADD, models.NEG)])
    root = w.table({1: codes, 2: w.tables(graphs), 4: w.tables([w.table({})]), 7: w.tables(signatures)}, {0: 3})
    w.builder.Finish(root, b"TFL3")
    return bytes(w.builder.Output())


def test_each_signature_runs_its_own_subgraph() -> None:
    interpreter = Interpreter(model_content=two_signatures())
    assert interpreter.get_signature_list() == {
        key: {"inputs": ["x"], "outputs": ["y"]} for key in ("double", "negate")
    }
    assert interpreter.num_subgraphs() == 2
    double, negate = map(interpreter.get_signature_runner, ("double", "negate"))
    assert (negate(x=THREE)["y"].tolist(), double(x=THREE)["y"].tolist()) == ([-1, -2, -3], [2, 4, 6])
    assert (negate.get_input_details()["x"]["index"], negate.get_output_details()["y"]["index"]) == (0, 1)
    for key in (None, "other"):
        with pytest.raises(ValueError, match="'double', 'negate'"):
            interpreter.get_signature_runner(key)
    with pytest.raises(ValueError, match=r"expected the inputs \['x'\]"):
        double(z=THREE)


def signatures_with_a_variable(read_length: int = 3) -> bytes:
    """A variable starts as THREE. 'add' adds x to it and returns it, and 'read' only returns it."""
    w = models.Writer()
    add, call_once, handle, read, assign = range(5)
    codes = w.tables([w.table({}, {0: min(code, 127), 3: code}) for code in (models.ADD, 129, 142, 143, 144)])

    def node(code: int, inputs: list[int], outputs: list[int]) -> int:
        offsets, numbers = {1: w.numbers(inputs), 2: w.numbers(outputs)}, {0: code}
        if code == call_once:
            offsets[4], numbers[3] = w.table({}, {0: 2}), 103
        if code == handle:
            offsets[4], numbers[3] = w.table({1: w.text(b"total")}), 111
        return w.table(offsets, numbers)

    def graph(nodes: list[int], inputs: list[int], outputs: list[int], length: int = 3, buffer: int = 0) -> int:
        tensors = w.tables([w.table({}, {1: 13}), *(w.tensor(Tensor([length]), each) for each in (buffer, 0, 0))])
        return w.table({0: tensors, 1: w.numbers(inputs), 2: w.numbers(outputs), 3: w.tables(nodes)})

    start = [node(call_once, [], []), node(handle, [], [0]), node(read, [0], [2])]
    graphs = [
        graph([*start, node(add, [1, 2], [3]), node(assign, [0, 3], [])], [1], [3]),
        graph(start[read_length != 3 :], [], [2], read_length),
        graph([node(handle, [], [0]), node(assign, [0, 1], [])], [], [], buffer=1),
    ]
    x, total, value = (w.tables([w.table({0: w.text(name)}, {1: i})]) for name, i in [(b"x", 1), (b"y", 3), (b"y", 2)])
    signatures = [w.table({0: x, 1: total, 2: w.text(b"add")}), w.table({1: value, 2: w.text(b"read")}, {4: 1})]
    buffers = w.tables([w.table({}), w.buffer(Tensor([3], values=[1, 2, 3]))])
    w.builder.Finish(w.table({1: codes, 2: w.tables(graphs), 4: buffers, 7: w.tables(signatures)}, {0: 3}), b"TFL3")
    return bytes(w.builder.Output())


def test_signatures_share_variables_and_initialize_them_once() -> None:
    interpreter = Interpreter(model_content=signatures_with_a_variable())
    add, read = map(interpreter.get_signature_runner, ("add", "read"))
    assert add(x=THREE)["y"].tolist() == read()["y"].tolist() == [2, 4, 6]
    interpreter.invoke()
    assert read()["y"].tolist() == [3, 6, 9]
    interpreter.reset_all_variables()
    assert (read()["y"].tolist(), add(x=-THREE)["y"].tolist()) == ([1, 2, 3], [0, 0, 0])
    other = Interpreter(model_content=signatures_with_a_variable())
    assert other.get_signature_runner("read")()["y"].tolist() == [1, 2, 3]


def test_signatures_must_agree_on_the_size_of_a_variable() -> None:
    interpreter = Interpreter(model_content=signatures_with_a_variable(read_length=2))
    interpreter.get_signature_runner("add")(x=THREE)
    with pytest.raises(RuntimeError, match="'total' holds 12 bytes of float32, but this signature needs 8"):
        interpreter.get_signature_runner("read")()


@pytest.mark.parametrize(
    ("arguments", "reason"),
    [
        ({}, "either"),
        ({"model_path": "a", "model_content": b"b"}, "either"),
        ({"model_path": "missing.tflite"}, "cannot read missing.tflite"),
        ({"model_content": b"some other kind of file"}, "not a .tflite model"),
        ({"model_content": b"x", "num_threads": 0}, "num_threads"),
    ],
)
def test_a_bad_constructor_call_is_a_value_error(arguments: dict[str, Any], reason: str) -> None:
    with pytest.raises(ValueError, match=reason):
        Interpreter(**arguments)


def test_delegates_are_ignored_with_a_warning() -> None:
    with pytest.warns(UserWarning, match="delegates"):
        allocated(models.chain(), experimental_delegates=[object()])


def test_tensors_must_be_allocated_first() -> None:
    interpreter = Interpreter(models.chain())
    with pytest.raises(ValueError, match="allocate_tensors"):
        interpreter.set_tensor(0, THREE)
    with pytest.raises(ValueError, match="allocate_tensors"):
        interpreter.get_tensor(3)
    with pytest.raises(RuntimeError, match="allocate_tensors"):
        interpreter.invoke()


@pytest.mark.parametrize(
    ("index", "value", "reason"),
    [(0, [1.0, 2.0, 3.0], "got float64"), (0, THREE[:1], r"got float32 \[1\]"), (1, THREE, "index of an input")],
)
def test_a_wrong_input_is_a_value_error(index: int, value: Any, reason: str) -> None:
    with pytest.raises(ValueError, match=reason):
        allocated(models.chain()).set_tensor(index, value)


@pytest.mark.parametrize(("index", "subgraph"), [(-1, 0), (5, 0), (2**32, 0), (0, 1), (0, -1)])
def test_an_index_out_of_range_is_a_value_error(index: int, subgraph: int) -> None:
    with pytest.raises(ValueError, match="index below"):
        allocated(models.chain()).get_tensor(index, subgraph)


def test_an_input_keeps_its_shape() -> None:
    interpreter = allocated(models.chain())
    interpreter.resize_tensor_input(0, [3], strict=True)
    with pytest.raises(RuntimeError, match=r"from \[3\] to \[4\]"):
        interpreter.resize_tensor_input(0, [4])


def test_a_missing_operator_is_named_when_allocating() -> None:
    path = models.write_model([Tensor([1]), Tensor([1])], [Operator(models.CUSTOM, [0], [1], b"Mystery")], [0], [1])
    with pytest.raises(RuntimeError, match="Mystery"):
        Interpreter(path).allocate_tensors()


def test_a_failed_invoke_names_its_operator() -> None:
    tensors = [Tensor([3], values=[4, 5, 6]), Tensor([1], "int32"), Tensor([1])]
    interpreter = allocated(models.write_model(tensors, [Operator(models.GATHER, [0, 1], [2])], [1], [2]))
    interpreter.set_tensor(1, np.array([3], np.int32))
    with pytest.raises(RuntimeError, match=r"operator 0: .*index"):
        interpreter.invoke()


def test_interpreters_run_side_by_side_in_threads() -> None:
    cases = [CASES / name for name in ("resnet_int8", "keyword_dscnn_int8", "call_once_int32_accumulate")] * 8
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda case: check_case(allocated(case / "model.tflite"), case), cases))


def test_hops_give_what_whole_windows_do() -> None:
    whole, hopping = (allocated(CASES / "keyword_dscnn_int8/model.tflite", hop=hop) for hop in (None, 2))
    window, newest = whole.get_input_details()[0], hopping.get_input_details()[0]
    scores, steps = whole.get_output_details()[0]["index"], window["shape"][1]
    assert newest["shape"].tolist() == [1, 2, *window["shape"][2:]]
    for seed in range(2):
        signal = np.full(window["shape"], window["quantization"][1], np.int8)
        for block in np.random.default_rng(seed).integers(-128, 128, (steps, *newest["shape"]), np.int8):
            signal = np.concatenate([signal, block], axis=1)[:, -steps:]
            for interpreter, values in ((whole, signal), (hopping, block)):
                interpreter.set_tensor(window["index"], values)
                interpreter.invoke()
            np.testing.assert_array_equal(hopping.get_tensor(scores), whole.get_tensor(scores))
        hopping.reset_all_variables()


def test_a_bad_hop_is_refused() -> None:
    with pytest.raises(ValueError, match="positive number of steps"):
        Interpreter(models.chain(), hop=0)
    with pytest.raises(RuntimeError, match="must be from 1 to 3"):
        allocated(models.chain(), hop=4)
