"""TFL0xx: a file that could not be analysed."""
