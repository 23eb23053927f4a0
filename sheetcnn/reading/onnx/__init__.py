"""An ONNX model becomes a network."""
