"""The built-in functions, methods and operators that models cannot describe."""
