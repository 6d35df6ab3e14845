"""What runs outside a page's script: routes, training runs and visitors' uploads."""
