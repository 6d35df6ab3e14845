"""Plotly figures from plain data.

A figure is a dict that `plotly.graph_objects.Figure` accepts. Building the dict directly is a
hundred times faster than building the object, which matters on every slider change.
"""
