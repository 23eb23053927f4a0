"""A picture, and sums that change it."""
