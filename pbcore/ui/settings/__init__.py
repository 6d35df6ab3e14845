"""How settings are declared and read from links, and those that several pages share."""
