"""The release number, which the build and every saved certificate read."""

__version__ = "1.2.0"
