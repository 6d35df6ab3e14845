"""A certificate, its receipt and its JSON."""
