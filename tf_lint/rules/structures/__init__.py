"""TFL2xx: nested structures and callbacks."""
