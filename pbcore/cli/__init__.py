"""The `pbcore` command."""
