"""The release number, which the build and every saved certificate read."""

__version__ = "1.3.0"
