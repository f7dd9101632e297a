"""TFL6xx: code that runs, and is very probably wrong."""
