"""The C engine: source, IR, checks, search, verdict. docs/architecture.md has the map."""
