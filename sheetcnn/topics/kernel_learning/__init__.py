"""Kernels that learn, and are then reused for another experiment."""
