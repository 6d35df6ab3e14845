"""Training runs as the Train page plays them: computed on demand, shared when identical."""
