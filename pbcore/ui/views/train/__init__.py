"""Train: how does a net earn a certificate, and what does each choice cost?"""
