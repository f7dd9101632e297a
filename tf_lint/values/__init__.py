"""Abstract values: what is known of an object without running the program."""
