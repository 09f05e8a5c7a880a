"""The fuzzer. It runs a program in a WebAssembly sandbox, and only proposes inputs."""
