"""A picture file becomes a grid of pixels."""
