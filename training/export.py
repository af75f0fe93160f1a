"""Write a trained network into the package: `python -m training.export FOLDER`."""

import argparse
import shutil
from pathlib import Path

import numpy as np
import onnx
import torch
from onnxruntime.quantization import quantize_dynamic

from tomplugin.reading.learned.encoder import FOLDER
from training.network import Network

_INPUTS = {"tokens": {1: "tokens"}, "blocks": {1: "tokens"}, "firsts": {1: "words"}}


def main() -> None:
    """Export the last checkpoint, with a byte for each weight."""
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    folder = parser.parse_args().folder
    network = Network().eval()
    network.load_state_dict(torch.load(folder / "checkpoint.pt")["network"])
    row = torch.arange(12)[None]
    torch.onnx.export(
        network,
        (row, row // 6, row[:, :9]),
        exact := folder / "exact.onnx",
        input_names=list(_INPUTS),
        output_names=["tags", "pointers", "states"],
        dynamic_axes=_INPUTS,
        opset_version=20,
        dynamo=False,
    )
    # The narrower range cannot overflow on processors without VNNI instructions.
    small = folder / "small.onnx"
    graph = onnx.load(exact).graph
    matrices = {table.name for table in graph.initializer if len(table.dims) == 2}
    nodes = [n.name for n in graph.node if n.op_type == "MatMul" and n.input[1] in matrices]
    quantize_dynamic(
        exact, small, ["MatMul"], per_channel=True, reduce_range=True, nodes_to_quantize=nodes
    )
    FOLDER.mkdir(exist_ok=True)
    onnx.save(_halved(onnx.load(small)), FOLDER / "encoder.onnx")
    shutil.copyfile(folder / "tokenizer.json", FOLDER / "tokenizer.json")


def _halved(model: onnx.ModelProto) -> onnx.ModelProto:
    """Return a model that stores its tables of relative positions in 16 bits."""
    for table in model.graph.initializer:
        if table.data_type == onnx.TensorProto.FLOAT and len(table.dims) > 2:
            name, half = table.name, onnx.numpy_helper.to_array(table).astype(np.float16)
            table.CopyFrom(onnx.numpy_helper.from_array(half, f"{name}.half"))
            widen = onnx.helper.make_node("Cast", [table.name], [name], to=onnx.TensorProto.FLOAT)
            model.graph.node.insert(0, widen)
    return model


if __name__ == "__main__":
    main()
