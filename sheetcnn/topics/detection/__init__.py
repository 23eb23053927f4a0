"""The sheets of a detector, and of the lesson about it."""
