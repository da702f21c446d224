"""Shows that the verdicts can fail: each test plants a fault in Snug's results, and expects it to be found."""

import unittest
from pathlib import Path

import numpy as np
from engines import FRAMES, Array, RefusedError, Snug
from trees import TYPE_NAMES, pack, unpack
from verdicts import Verdict, judge

CASES = Path(__file__).parents[1] / "fixtures/cases"
# One for each rule of references.py that a fixture reaches, then state, control flow and whole networks.
EXACT_CASES = [
    *("fully_connected_int8_batch_relu", "fully_connected_int8_pertensor", "fully_connected_int16_pertensor"),
    *("batch_matmul_int8_const", "batch_matmul_int16_adjx", "relu_int16_basic", "leaky_relu_int16_steep"),
    *("abs_int8_basic", "abs_int16_basic", "sub_int16_bcast_relu6", "rsqrt_int16_basic", "exp_int16_basic"),
    *("log_int16_basic", "relu6_int16_wide", "space_to_batch_nd_int8_rank4", "depthwise_conv_2d_int16_dead_output"),
    *("read_variable_int8_stream", "unidirectional_sequence_lstm_int8_keras_batch", "while_int8_runtime"),
    *("keyword_dscnn_int8", "keras_bidirectional_lstm_int8"),
]


def fixture(name: str) -> tuple[bytes, list[Array]]:
    model = (CASES / name / "model.tflite").read_bytes()
    main = unpack(model).subgraphs[0]
    tensors = [main.tensors[index] for index in main.inputs]
    return model, [
        np.resize(np.fromfile(CASES / name / f"in{k}.bin", TYPE_NAMES[tensor.type]), [FRAMES, *tensor.shape])
        for k, tensor in enumerate(tensors)
    ]


class Nudged(Snug):
    """Moves the last element of the first output's last frame towards zero, or else up."""

    def __init__(self, steps: float = 1, in_dump: bool = True) -> None:
        self.steps, self.in_dump = steps, in_dump

    def nudge(self, frames: Array) -> Array:
        frames = frames.copy()
        frames.flat[-1] += -self.steps if frames.flat[-1] > 0 else self.steps
        return frames

    def run(self, model: bytes, inputs: list[Array], outputs: int, flags: list[str]) -> list[bytes]:
        main = unpack(model).subgraphs[0]
        first, *rest = super().run(model, inputs, outputs, flags)
        return [self.nudge(np.frombuffer(first, TYPE_NAMES[main.tensors[main.outputs[0]].type])).tobytes(), *rest]

    def dump(self, model: bytes, inputs: list[Array], outputs: int, flags: list[str]) -> dict[int, Array]:
        values, first = super().dump(model, inputs, outputs, flags), unpack(model).subgraphs[0].outputs[0]
        return values | {first: self.nudge(values[first])} if self.in_dump else values


class Forgetful(Snug):
    """Starts each frame with fresh state."""

    def run(self, model: bytes, inputs: list[Array], outputs: int, flags: list[str]) -> list[bytes]:
        values = self.dump(model, inputs, outputs, flags)
        return [values[index].tobytes() for index in unpack(model).subgraphs[0].outputs]

    def dump(self, model: bytes, inputs: list[Array], outputs: int, flags: list[str]) -> dict[int, Array]:
        runs = [Snug().dump(model, [np.roll(each, -k, 0) for each in inputs], outputs, flags) for k in range(FRAMES)]
        return {index: np.stack([run[index][0] for run in runs]) for index in runs[0]}


class Misfed(Snug):
    """Takes the frames out of order, so that each node agrees with the peer on what it was given."""

    def run(self, model: bytes, inputs: list[Array], outputs: int, flags: list[str]) -> list[bytes]:
        return super().run(model, [np.roll(frames, 1, 0) for frames in inputs], outputs, flags)

    def dump(self, model: bytes, inputs: list[Array], outputs: int, flags: list[str]) -> dict[int, Array]:
        return super().dump(model, [np.roll(frames, 1, 0) for frames in inputs], outputs, flags)


class Refusing(Snug):
    def run(self, model: bytes, inputs: list[Array], outputs: int, flags: list[str]) -> list[bytes]:
        raise RefusedError(1, "tensor 0 has a scale that is not finite")


class PlantedFaults(unittest.TestCase):
    def assert_found(self, verdict: Verdict, words: str) -> None:
        self.assertEqual(verdict.outcome, "FAILED")
        self.assertIn(words, "\n".join(text for text, _ in verdict.findings))

    def test_one_step_in_the_last_frame(self) -> None:
        for name in EXACT_CASES:
            with self.subTest(name):
                self.assertRegex(judge(Snug(), *fixture(name)).outcome, "^(equal|right)")
                self.assert_found(judge(Nudged(), *fixture(name)), ": 1 of ")

    def test_a_float_in_the_last_frame(self) -> None:
        self.assert_found(judge(Nudged(0.01), *fixture("conv_2d_float32_grouped")), "CONV_2D float32 against tflm")

    def test_two_steps_where_only_real_numbers_can_say(self) -> None:
        model, inputs = fixture("add_int8_bcast")
        tree = unpack(model)
        quantization = tree.subgraphs[0].tensors[tree.subgraphs[0].outputs[0]].quantization
        quantization.scale = quantization.scale * 2**-24
        self.assertEqual(judge(Snug(), pack(tree), inputs).outcome, "right node by node")
        self.assert_found(judge(Nudged(2), pack(tree), inputs), "ADD int8 against real numbers")

    def test_a_plan_that_differs_from_the_dump(self) -> None:
        self.assert_found(judge(Nudged(in_dump=False), *fixture("relu6_int16_wide")), "against those of --dump")

    def test_state_that_is_lost_between_frames(self) -> None:
        self.assert_found(judge(Forgetful(), *fixture("read_variable_int8_stream")), "VARIABLE")
        self.assert_found(judge(Forgetful(), *fixture("unidirectional_sequence_lstm_int8_keras_batch")), "LSTM int8")

    def test_a_mismatch_that_no_node_explains(self) -> None:
        self.assert_found(judge(Misfed(), *fixture("add_int8_bcast")), "no node explains")

    def test_wrong_inputs_behind_a_known_difference(self) -> None:
        self.assert_found(judge(Misfed(), *fixture("relu6_int16_wide")), "the inputs against")

    def test_a_refusal_for_a_fault_that_the_model_lacks(self) -> None:
        self.assert_found(judge(Refusing(), *fixture("add_int8_bcast")), "not finite")


if __name__ == "__main__":
    unittest.main()
