"""TFL1xx: API that the target release does not have."""
