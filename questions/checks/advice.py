"""The warnings. Each check reads a draft and returns its suggestion, or None."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import lru_cache
from textwrap import shorten

from pairs.text import count_words, sentence_spans
from questions.checks.expressions import referring_expression, same_expression
from questions.checks.retrieval import SentenceIndex
from questions.checks.sources import count_clues, draws_on
from questions.checks.words import QUESTION_WORDS, WORD, contains_phrase, stems, terms

LONG_ANSWER_WORDS = 10
DUPLICATE_OVERLAP = 0.75
# With fewer content words and no answer, the writer has barely begun.
_STARTED_WORDS = 3


@dataclass(frozen=True)
class Draft:
    """A question being written. Until there is an answer, the passages may come in either order."""

    question: str
    answer: str
    answer_passage: str
    other_passage: str
    answer_name: str = "the answer's passage"
    other_name: str = "the other passage"
    other_evidence: str = ""  # what the writer has marked in the other passage
    bridge_names: Sequence[str] = ()
    earlier_questions: Sequence[str] = ()
    earlier_expressions: Sequence[str] = ()
    unseen_questions: Sequence[str] = ()  # by others, on pairs that this writer may not be shown


@dataclass(frozen=True)
class Advice:
    code: str
    message: str


def one_passage(draft: Draft) -> str | None:
    on_other = draws_on(draft.question, draft.other_passage, draft.answer_passage)
    # One common word is no chance if it stands in the evidence that the writer chose.
    on_other = on_other or any(count_clues(draft.question, draft.other_evidence, draft.answer_passage))
    if draft.answer and not on_other and has_faint_clue(draft):
        return (
            f"Only one word here comes from {draft.other_name}. If the rest of that clue is in your own "
            f"words, all is well. Check that {draft.answer_name} alone cannot answer the question."
        )
    if draft.answer and not on_other:
        return (
            f"This looks answerable from {draft.answer_name} alone. Build it on a fact that only "
            f"{draft.other_name} gives, so that the fact decides the answer.{_unused_fact(draft)}"
        )
    if draws_on(draft.question, draft.answer_passage, draft.other_passage):
        return None if on_other else _only_so_far(draft, draft.answer_name, draft.other_name)
    if not draft.answer:
        return _only_so_far(draft, draft.other_name, draft.answer_name) if on_other else None
    if _stands_beside_clues(draft):
        return (
            f"This looks answerable from {draft.other_name} alone, which also holds your answer. "
            f"Ask for something that only {draft.answer_name} tells."
        )
    return None


def has_faint_clue(draft: Draft) -> bool:
    """One common word from the other passage, beside words from neither: chance, or a clue reworded."""
    texts = draft.question, draft.other_passage, draft.answer_passage
    own_words = set(stems(draft.question)).difference(stems(draft.other_passage), stems(draft.answer_passage))
    return bool(own_words) and any(count_clues(*texts)) and not draws_on(*texts)


def _only_so_far(draft: Draft, used: str, unused: str) -> str | None:
    if len(terms(draft.question)) < _STARTED_WORDS:
        return None
    return f"So far this draws only on {used}. Mark an answer in {unused}, or use a fact from it."


def _stands_beside_clues(draft: Draft) -> bool:
    """The other passage holds the answer, and every word of the question that either passage has."""
    asked = set(stems(draft.question))
    from_answer_passage = asked.intersection(stems(draft.answer_passage))
    return contains_phrase(draft.other_passage, draft.answer) and from_answer_passage.issubset(
        stems(draft.other_passage)
    )


def _unused_fact(draft: Draft) -> str:
    """Points to the sentence of the other passage that is newest to this pair's questions."""
    known = {*stems(draft.answer_passage), *stems(" ".join(draft.earlier_expressions))}
    sentences = [draft.other_passage[start:end] for start, end in sentence_spans(draft.other_passage)]
    on_bridge = [text for text in sentences if any(name and name in text for name in draft.bridge_names)]
    best = max(on_bridge or sentences, key=lambda text: len(set(stems(text)[:12]) - known), default="")
    return f" You could start from “{_brief(best)}”" if best else ""


def sentence_match(draft: Draft) -> str | None:
    if not draft.answer:
        return None
    index = SentenceIndex(f"{draft.answer_passage}\n{draft.other_passage}")
    best = [index.text[start:end] for start, end in filter(None, index.best(draft.question).values())]
    holding = [sentence for sentence in best if draft.answer in sentence]
    if len(holding) < 2:  # of the three measures
        return None
    shared = set(terms(holding[0]))
    copied = [word for word in dict.fromkeys(WORD.findall(draft.question)) if word.lower() in shared]
    copied = [word for word in copied if word.islower()] or copied  # A name is hard to reword.
    return (
        "The sentence most like your question holds the answer, so matching words would find it. "
        f"Find other words for {', '.join(f'“{word}”' for word in copied[:4])}."
    )


def names_bridge(draft: Draft) -> str | None:
    for title in draft.bridge_names:
        name = re.sub(r" \([^()]*\)$", "", title)
        # "US" must not match "us", nor "Apple" the fruit; longer names count in any case.
        exact = count_words(name) > 1 or name in draft.question
        if exact and contains_phrase(draft.question, name):
            return (
                f"The question names “{name}”, which links the two passages. Describe it instead, with a "
                "fact from the passage that does not hold the answer."
            )
    return None


def contains_answer(draft: Draft) -> str | None:
    if not contains_phrase(draft.question, draft.answer):
        return None
    return f"The question contains its own answer, “{_brief(draft.answer)}”. Take those words out of it."


def reused_expression(draft: Draft) -> str | None:
    expression = referring_expression(draft.question, draft.answer_passage, draft.other_passage)
    if not draft.answer or not any(same_expression(expression, old) for old in draft.earlier_expressions):
        return None
    return (
        f"An earlier question already uses a description like “{expression}”. "
        f"Choose another fact from {draft.other_name}."
    )


def near_duplicate(draft: Draft) -> str | None:
    asked = _gist(draft.question)

    def is_close(other: str) -> bool:
        gist = _gist(other)
        return bool(asked) and len(asked & gist) >= DUPLICATE_OVERLAP * len(asked | gist)

    if earlier := next(filter(is_close, draft.earlier_questions), None):
        return f"This is nearly the same as “{_brief(earlier)}” Ask about another fact."
    if any(map(is_close, draft.unseen_questions)):
        return "Someone has asked nearly the same about this Wikipedia passage. Ask about another fact."
    return None


@lru_cache(maxsize=4096)
def _gist(question: str) -> frozenset[str]:
    return QUESTION_WORDS.intersection(WORD.findall(question.lower())).union(stems(question))


def long_answer(draft: Draft) -> str | None:
    length = count_words(draft.answer)
    if length <= LONG_ANSWER_WORDS:
        return None
    return (
        f"The answer has {length} words, and a validator is unlikely to mark the same ones. "
        "Mark only the words that answer the question: a name, a number or a short phrase."
    )


def answer_in_both(draft: Draft) -> str | None:
    if not contains_phrase(draft.other_passage, draft.answer):
        return None
    return (
        f"“{_brief(draft.answer)}” stands in both passages, so either might give it away. "
        "Check that neither is enough alone, or ask for something that only one of them mentions."
    )


def _brief(text: str) -> str:
    return shorten(text, 120, placeholder="…")


CHECKS: dict[str, Callable[[Draft], str | None]] = {
    "one_passage": one_passage,
    "contains_answer": contains_answer,
    "names_bridge": names_bridge,
    "near_duplicate": near_duplicate,
    "reused_expression": reused_expression,
    "sentence_match": sentence_match,
    "answer_in_both": answer_in_both,
    "long_answer": long_answer,
}

# For reviewers, who see the codes that were stored with a question.
LABELS = {
    "one_passage": "Draws on one passage only",
    "contains_answer": "Contains its own answer",
    "names_bridge": "Names the bridge entity",
    "near_duplicate": "Nearly duplicates another question",
    "reused_expression": "Reuses a referring expression",
    "sentence_match": "The most similar sentence holds the answer",
    "answer_in_both": "The answer stands in both passages",
    "long_answer": "Very long answer",
}


def advise(draft: Draft) -> list[Advice]:
    """The warnings on a draft, gravest first."""
    if not draft.question.strip():
        return []
    return [Advice(code, message) for code, check in CHECKS.items() if (message := check(draft))]
