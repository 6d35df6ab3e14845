"""A first choice of columns, for tests that need one where Check itself would ask."""

from pbcore.checking.fields import candidates


def guess_columns(header):
    """The likeliest column for each field that has one."""
    return {field: columns[0] for field, columns in candidates(header).items() if columns}
