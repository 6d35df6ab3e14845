"""Every setting of every page. One row drives its widget, its link and its validation."""
