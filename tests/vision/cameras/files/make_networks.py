"""Writes two tiny detectors beside this file: pip install onnx numpy.

Each takes 64 x 64 pixels, and reports every cell of a 4 x 4 grid that is red, with the cell as its box.
"""

import struct
from pathlib import Path

import numpy as np
import onnx
from onnx import TensorProto, helper, numpy_helper

HERE = Path(__file__).parent
REDNESS = [20, 0, 0]
BIAS = -14


def write_onnx() -> None:
    """In YOLOv8's layout, with its names inside."""
    weights = np.zeros((5, 3, 1, 1), np.float32)
    weights[4, :, 0, 0] = REDNESS
    centres = np.arange(8, 64, 16)
    # The sigmoid leaves a half in each of a box's numbers.
    scales = 2 * np.array([np.tile(centres, 4), np.repeat(centres, 4), [16] * 16, [16] * 16, [0.5] * 16], np.float32)
    constants = {"weights": weights, "bias": np.array([0, 0, 0, 0, BIAS], np.float32), "shape": np.array([1, 5, 16])}
    graph = helper.make_graph(
        [
            helper.make_node("AveragePool", ["image"], ["cells"], kernel_shape=[16, 16], strides=[16, 16]),
            helper.make_node("Conv", ["cells", "weights", "bias"], ["logits"], kernel_shape=[1, 1]),
            helper.make_node("Sigmoid", ["logits"], ["shares"]),
            helper.make_node("Reshape", ["shares", "shape"], ["rows"]),
            helper.make_node("Mul", ["rows", "scales"], ["boxes"]),
        ],
        "red",
        [helper.make_tensor_value_info("image", TensorProto.FLOAT, [1, 3, 64, 64])],
        [helper.make_tensor_value_info("boxes", TensorProto.FLOAT, [1, 5, 16])],
        [numpy_helper.from_array(value, name) for name, value in (constants | {"scales": scales[None]}).items()],
    )
    model = helper.make_model(graph, opset_imports=[helper.make_opsetid("", 12)], ir_version=7)
    helper.set_model_props(model, {"names": "{0: 'red square'}"})
    onnx.save(model, HERE / "red.onnx")


def write_darknet() -> None:
    (HERE / "red.cfg").write_text(
        "[net]\nwidth=64\nheight=64\nchannels=3\n\n"
        "[convolutional]\nfilters=6\nsize=16\nstride=16\npad=0\nactivation=linear\n\n"
        "[yolo]\nmask=0\nanchors=16,16\nclasses=1\nnum=1\n"
    )
    weights = np.zeros((6, 3, 256), np.float32)
    weights[4] = np.array(REDNESS)[:, None] / 256
    biases = np.array([0, 0, 0, 0, BIAS, 10], np.float32)
    (HERE / "red.weights").write_bytes(struct.pack("<3iq", 0, 2, 5, 0) + biases.tobytes() + weights.tobytes())
    (HERE / "red.names").write_text("square\n")


if __name__ == "__main__":
    write_onnx()
    write_darknet()
