from factors import TWO


def twice(values, offset=0):
    """
    >>> tiny.twice(2)
    4
    """
    return values * TWO + offset
