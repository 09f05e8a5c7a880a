"""From a project's C files and builds to the programs that are verified."""
