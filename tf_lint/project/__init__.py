"""Many files: their settings, finding them, and checking them in parallel."""
