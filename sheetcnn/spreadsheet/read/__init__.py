"""Reading the values and formulas of .ods and .xlsx files."""
