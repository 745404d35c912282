"""When the cells that do not fit are slips, and when they say what a column or a file is."""

FEW = 2
FEW_SHARE = 0.05
FEW_SPELLINGS = 5
MANY_VALUES = 20


def are_few(odd: int, total: int) -> bool:
    return odd <= max(FEW, FEW_SHARE * total)


def are_slips(*, odd: int, fitting: int, odd_values: int, fitting_values: int) -> bool:
    """Whether a column is of the kind that most of its cells fit. The last two count distinct values.

    The others must be few, or be a few words, such as "unknown" and "<5", beside many different values.
    """
    are_placeholders = odd_values <= FEW_SPELLINGS and fitting_values > MANY_VALUES
    return fitting > odd and (are_few(odd, odd + fitting) or are_placeholders)
