"""The items that any lesson file can hold."""
