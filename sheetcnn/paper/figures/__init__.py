"""The figures of the lessons. Each lays out numbers and labels that its caller supplies.

A result that is NaN or None is hidden: it is drawn as a question mark or as an empty cell.
"""
