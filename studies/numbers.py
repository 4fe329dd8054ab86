"""Whole numbers, as they come in addresses and as they go into sentences."""

LARGEST_ID = 2**63 - 1


def read_id(text: str) -> int:
    """The id that a piece of an address names, or 0, which no row has."""
    return int(text) if text.isdecimal() and len(text) < len(str(LARGEST_ID)) else 0


def counted(number: int, one: str, several: str = "") -> str:
    """As in "1 pair" and "1,200 pairs". Give `several` where an s will not do."""
    return f"{number:,} {one if number == 1 else several or f'{one}s'}"
