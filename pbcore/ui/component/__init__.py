"""The browser component that draws every page: its Python side, and its scripts in static/."""
