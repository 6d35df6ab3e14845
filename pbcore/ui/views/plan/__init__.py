"""Plan: how much data, or how little KL, reaches my target?"""
