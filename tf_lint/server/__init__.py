"""The language server. It needs the `server` extra."""
