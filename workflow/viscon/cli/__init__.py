"""The `viscon` command."""
