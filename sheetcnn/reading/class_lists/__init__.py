"""A school's list becomes pupils."""
