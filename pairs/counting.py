def counted(number: int, noun: str) -> str:
    """Such as "1 pair" and "3,167 pairs"."""
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
