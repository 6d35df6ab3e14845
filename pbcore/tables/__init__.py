"""Tables as people save them: reading, numbers in cells, encoding for training, and writing."""
