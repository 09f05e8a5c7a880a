"""What JavaScript's own objects, operators and functions do."""
