"""A file for each kind of layer: its settings, its shape, and its formulas both ways."""
