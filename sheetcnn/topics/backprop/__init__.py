"""One step of learning through a tiny CNN, and gradients that vanish."""
