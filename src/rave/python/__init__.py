"""The front end for Python: its lowering, its built-ins, its templates and its libraries."""
