"""Runs the live checks on a task's pair, with what has already been written."""

from dataclasses import replace

from pairs.models import Pair, Side, other_side
from pairs.text import clean_line
from questions.checks.advice import Advice, Draft, advise
from questions.models import Question, Task
from questions.spans import Span, check_span

PASSAGE_NAMES = {Side.NEWS.value: "the news article", Side.WIKI.value: "the Wikipedia passage"}
# A draft is compared with this many recent questions of each kind, so a check's cost has a ceiling.
RECENT = 100


def draft_on(texts: dict[str, str], text: str, answer: Span | None) -> Draft:
    side = answer.side if answer else Side.NEWS.value
    return Draft(
        question=clean_line(text),
        answer=check_span(answer, texts, "answer").cut(texts) if answer else "",
        answer_passage=texts[side],
        other_passage=texts[other_side(side)],
        answer_name=PASSAGE_NAMES[side],
        other_name=PASSAGE_NAMES[other_side(side)],
    )


def advise_writer(task: Task, text: str, answer: Span | None, revising: int | None = None) -> list[Advice]:
    """`revising` is the id of the question that the text will replace, which it may well resemble."""
    pair = task.pair
    recent = Question.objects.exclude(pk=revising or 0).order_by("-pk")
    siblings = Pair.objects.filter(wiki=pair.wiki_id).order_by("-pk").values_list("pk", flat=True)[:RECENT]
    on_pair = list(recent.filter(pair=pair).values_list("text", "expression")[:RECENT])
    on_passage = []
    if others := set(siblings) - {pair.pk}:
        on_passage = list(recent.filter(pair__in=others).values_list("text", "expression")[:RECENT])
    own = recent.filter(writer=task.member_id).values_list("text", flat=True)[:RECENT]
    draft = replace(
        draft_on(pair.texts, text, answer),
        bridge_names=[pair.entity, *pair.mentions],
        earlier_questions=[*(asked for asked, _ in on_pair), *own],
        earlier_expressions=list({expression for _, expression in on_pair + on_passage}),
        unseen_questions=[asked for asked, _ in on_passage],
    )
    return advise(draft)
