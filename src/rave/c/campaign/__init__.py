"""The fuzzer and the exact engine at work on one target. The one proposes, and the other proves."""
