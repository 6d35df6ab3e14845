"""The figures of Learn, one module a lesson. Each keeps its traces as a slider moves."""
