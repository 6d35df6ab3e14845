"""Saving a page as one HTML file that needs no server."""
