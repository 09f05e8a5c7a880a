"""Reading JavaScript and TypeScript, for the engine and for the checker around it."""

SUFFIXES = (".js", ".mjs", ".cjs", ".jsx", ".ts", ".mts", ".cts", ".tsx")
