"""Tables as people save or type them: grids of numbers and class lists."""
