"""Writes the tiny classifiers beside this file. Each class's logit is twice the mean of one input channel.

Their hidden layer has each channel and each difference of two, with both signs, for new categories to use.
"""

from pathlib import Path

import numpy as np
import onnx
from onnx import TensorProto, helper, numpy_helper

MIXES = np.vstack([np.eye(3), np.eye(3) - np.roll(np.eye(3), 1, axis=1)])
WEIGHTS = {
    "mixes": np.vstack([MIXES, -MIXES]).reshape(12, 3, 1, 1),
    "classes": 2 * (np.eye(3, 12) - np.eye(3, 12, 6)),
    "biases": np.zeros(3),
}


def write(name: str, like_tensorflow: bool) -> None:
    """TensorFlow's networks have the channels last, and end in a softmax."""
    nodes = [
        helper.make_node("Conv", ["planes", "mixes"], ["mixed"], kernel_shape=[1, 1]),
        helper.make_node("Relu", ["mixed"], ["hidden"]),
        helper.make_node("GlobalAveragePool", ["hidden"], ["pooled"]),
        helper.make_node("Flatten", ["pooled"], ["features"]),
        helper.make_node("Gemm", ["features", "classes", "biases"], ["logits"], transB=1),
    ]
    if like_tensorflow:
        nodes.insert(0, helper.make_node("Transpose", ["image"], ["planes"], perm=[0, 3, 1, 2]))
        nodes.append(helper.make_node("Softmax", ["logits"], ["probabilities"], axis=1))
    shape = [1, 16, 16, 3] if like_tensorflow else [1, 3, 16, 16]
    graph = helper.make_graph(
        nodes,
        name,
        [helper.make_tensor_value_info(nodes[0].input[0], TensorProto.FLOAT, shape)],
        [helper.make_tensor_value_info(nodes[-1].output[0], TensorProto.FLOAT, [1, 3])],
        [numpy_helper.from_array(values.astype(np.float32), key) for key, values in WEIGHTS.items()],
    )
    model = helper.make_model(graph, ir_version=7, opset_imports=[helper.make_opsetid("", 13)])
    onnx.save(model, Path(__file__).with_name(f"{name}.onnx"))


write("colours", like_tensorflow=False)
write("colours_last", like_tensorflow=True)
