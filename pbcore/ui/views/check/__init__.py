"""Check: do these published numbers follow from their inputs?"""
