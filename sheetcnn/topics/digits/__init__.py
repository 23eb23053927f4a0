"""A digit reader that pupils explore and fool."""
