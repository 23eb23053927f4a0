"""A line and a logistic curve, fitted by gradient descent."""
