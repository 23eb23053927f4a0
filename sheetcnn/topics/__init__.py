"""A folder for each subject with a workbook of its own: its sheets, variants and exercises."""
