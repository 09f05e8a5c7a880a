"""From tree-sitter's nodes to the intermediate language."""
