"""Python itself: operators, built-in functions and types, and the standard library."""
