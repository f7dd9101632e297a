"""The `tf-lint` command."""
