"""One folder a page, with its settings, its texts and what it shows for those settings."""
