"""Compare: what do McAllester, Catoni and Maurer give for these inputs, and why?"""
