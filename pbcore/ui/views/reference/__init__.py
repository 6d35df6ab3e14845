"""Reference: what exactly does each bound say, and which do I pick?"""
