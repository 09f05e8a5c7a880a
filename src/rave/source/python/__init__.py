"""From the text of a Python file or a notebook to a syntax tree."""
