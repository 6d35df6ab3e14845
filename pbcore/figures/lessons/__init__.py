"""The figures of Learn, one module a lesson. A setting may be a column: see `figures.frames`."""
