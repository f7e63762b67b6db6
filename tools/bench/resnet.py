"""timm's resnet18.a1_in1k as an ONNX file, built from its published weights. Run it to write one: resnet.py OUT.onnx"""

import sys
from pathlib import Path
from typing import Any

import onnx
from huggingface_hub import hf_hub_download
from onnx import helper, numpy_helper
from safetensors.numpy import load_file


def write_resnet(path: Path) -> None:
    weights = load_file(hf_hub_download("timm/resnet18.a1_in1k", "model.safetensors"))
    nodes: list[onnx.NodeProto] = []

    def node(kind: str, *inputs: str, **attributes: Any) -> str:
        name = f"{kind.lower()}_{len(nodes)}"
        nodes.append(helper.make_node(kind, inputs, [name], name, **attributes))
        return name

    def convolved(source: str, convolution: str, norm: str, stride: int = 1) -> str:
        side = weights[f"{convolution}.weight"].shape[2]
        shape = {"kernel_shape": [side] * 2, "strides": [stride] * 2, "pads": [side // 2] * 4}
        statistics = [f"{norm}.{part}" for part in ("weight", "bias", "running_mean", "running_var")]
        return node("BatchNormalization", node("Conv", source, f"{convolution}.weight", **shape), *statistics)

    latest = node("Relu", convolved("image", "conv1", "bn1", 2))
    latest = node("MaxPool", latest, kernel_shape=[3, 3], strides=[2, 2], pads=[1] * 4)
    for block in (f"layer{layer}.{number}" for layer in range(1, 5) for number in range(2)):
        shrinks = f"{block}.downsample.0.weight" in weights
        inner = node("Relu", convolved(latest, f"{block}.conv1", f"{block}.bn1", 1 + shrinks))
        inner = convolved(inner, f"{block}.conv2", f"{block}.bn2")
        shortcut = convolved(latest, f"{block}.downsample.0", f"{block}.downsample.1", 2) if shrinks else latest
        latest = node("Relu", node("Add", inner, shortcut))
    logits = node("Gemm", node("Flatten", node("GlobalAveragePool", latest)), "fc.weight", "fc.bias", transB=1)

    graph = helper.make_graph(
        nodes,
        "resnet18",
        [helper.make_tensor_value_info("image", onnx.TensorProto.FLOAT, ["batch", 3, 224, 224])],
        [helper.make_tensor_value_info(logits, onnx.TensorProto.FLOAT, ["batch", 1000])],
        [numpy_helper.from_array(values, name) for name, values in weights.items() if values.ndim > 0],
    )
    onnx.save(helper.make_model(graph, ir_version=7, opset_imports=[helper.make_opsetid("", 13)]), path)


if __name__ == "__main__":
    write_resnet(Path(sys.argv[1]))
