"""TFL5xx: deprecated API."""
