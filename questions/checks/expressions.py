"""The referring expression: the part of a question that leans on the passage without the answer."""

from questions.checks.words import ARTICLES, QUESTION_WORDS, Word, held, stems, words

MAX_LENGTH = 200
# This many words from the answer's passage in a row end an expression.
_GAP = 2


def referring_expression(question: str, answer_passage: str, other_passage: str) -> str:
    """The stretch of the question richest in words that only the other passage has, or ""."""
    asked = words(question)
    wanted = [word.stem for word in asked]
    near, far = held(wanted, answer_passage), held(wanted, other_passage)
    runs = _runs(asked, near, far)
    if not runs:
        return ""
    run = max(runs, key=len)
    first, last = run[0], run[-1]
    while first and asked[first - 1].stem in far:
        first -= 1
    while last + 1 < len(asked) and asked[last + 1].stem in far:
        last += 1
    if first and asked[first - 1].text.lower() in ARTICLES:
        first -= 1
    return question[asked[first].start : asked[last].end][:MAX_LENGTH]


def _runs(asked: list[Word], near: set[str], far: set[str]) -> list[list[int]]:
    """Positions of the words that only the other passage has, grouped where they stand close."""
    runs: list[list[int]] = []
    gap = _GAP
    for position, word in enumerate(asked):
        if word.stem in far and word.stem not in near:
            if gap >= _GAP:
                runs.append([])
            runs[-1].append(position)
            gap = 0
        elif (word.stem in near and word.stem not in far) or word.text.lower() in QUESTION_WORDS:
            gap += 1
    return runs


def same_expression(one: str, other: str) -> bool:
    """Whether most of the shorter expression's words recur in the longer."""
    first, second = set(stems(one)), set(stems(other))
    shared = len(first & second)
    return first == second != set() or (shared >= 2 and shared >= 0.75 * min(len(first), len(second)))
