"""Users' files become plain values: pictures, grids, class lists, network files and ONNX."""
