"""The back end from the checked IR to WebAssembly."""
