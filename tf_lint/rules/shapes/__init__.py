"""TFL3xx: shapes and dtypes."""
