"""Add ready-made pairs, and their questions, to a study."""

import re
from collections.abc import Iterable, Iterator
from typing import Any, NamedTuple

from django.conf import settings
from django.db import transaction
from django.utils.crypto import salted_hmac

from pairs.keys import text_digest
from pairs.models import Pair, Passage
from pairs.readers.files import Input, read_files
from pairs.readers.records import Problem, Unreadable
from pairs.readers.report import Report
from questions.models import InferenceType, Question
from questions.spans import Span, check_answer
from questions.writing.submitting import Draft, check_draft
from releases.files import json_objects
from releases.formats import records
from releases.formats.pairs_file import parse_pair
from releases.selection import STATUSES, pair_id
from studies.errors import Refused
from studies.jobs.runner import Run
from studies.models import Study

BATCH_PAIRS = 1000
BATCH_CHARACTERS = 10_000_000
_STATES = [state for state in Pair.State.values if state != Pair.State.CONTROL]
_PSEUDONYM = re.compile(r"p-[0-9a-f]{10}")


class Line(NamedTuple):
    """A line's rows, checked but not saved."""

    file: str
    place: str
    pair: Pair
    questions: list[Question]


def import_pairs(run: Run, path: str, name: str = "", encoding: str = "") -> dict[str, Any]:
    """A job. A line is saved whole or not at all, and importing a file again adds nothing."""
    study, given = Study.objects.get(pk=run.job.study_id), Input(settings.MEDIA_ROOT / path, name, encoding)
    report, size = Report(), given.size()
    for batch in _batches(_lines(study, given, report)):
        _save(study, batch, report)
        run.report(given.bytes_read, size, "Importing pairs")
    return report.as_dict() | {"lines": report.lines()}


def _lines(study: Study, given: Input, report: Report) -> Iterator[Line]:
    for file, item in read_files(given, json_objects):
        if isinstance(item, Problem):
            report.refuse(item._replace(file=file))
            continue
        try:
            yield Line(file, item.place, *_rows(study, parse_pair(item.value)))
        except (Refused, Unreadable) as error:
            report.refuse(Problem(item.place, str(error), file))


def _batches(lines: Iterable[Line]) -> Iterator[list[Line]]:
    batch, characters = [], 0
    for line in lines:
        batch.append(line)
        characters += len(line.pair.news.text) + len(line.pair.wiki.text) + 1000 * len(line.questions)
        if len(batch) == BATCH_PAIRS or characters > BATCH_CHARACTERS:
            yield batch
            batch, characters = [], 0
    if batch:
        yield batch


def _one_of(value: str, choices: list[str], name: str) -> str:
    if value not in choices:
        raise Refused(f"“{value}” is not {name}. Choose from {', '.join(choices)}.")
    return value


def _rows(study: Study, record: records.PairRecord) -> tuple[Pair, list[Question]]:
    pair = Pair(
        study_id=study.pk,
        news=_passage(study, "news", record.news),
        wiki=_passage(study, "wiki", record.wiki),
        state=_one_of(record.state, _STATES, "a pair's state"),
        entity=record.entity,
        mentions=record.mentions,
    )
    questions = []
    for number, question in enumerate(record.questions, 1):
        try:
            questions.append(_question(study, pair, question))
        except Refused as refusal:
            raise Refused(f"Question {number}: {refusal}") from None
    return pair, questions


def _passage(study: Study, side: str, record: records.PassageRecord) -> Passage:
    shared = {name: getattr(record, name) for name in record.__slots__ if name != "id"}
    return Passage(study_id=study.pk, side=side, external_id=record.id, **shared).set_keys()


def _span(span: records.Span) -> Span:
    return Span(span.side, span.start, span.end)


def _question(study: Study, pair: Pair, record: records.QuestionRecord) -> Question:
    kind = _one_of(record.inference_type, InferenceType.values, "an inference type")
    draft = Draft(record.text, _span(record.answer), [_span(span) for span in record.evidence], kind)
    columns = check_draft(draft, pair, needs_evidence=False)
    status = _one_of(record.status, STATUSES, "a status")
    level = _one_of(record.validation or Question.Level.IMPORTED, Question.Level.values, "a validation level")
    # Without an id of its own a question is known by what it says, so that it is not added twice.
    said = (pair_id(pair.news.digest, pair.wiki.digest), columns["text"], str(draft.answer))
    return Question(
        uid=record.id or text_digest(*said)[:24],
        study_id=study.pk,
        imported_writer=_pseudonym(study, record.writer),
        further_answers=[check_answer(_span(span), pair.texts).as_json() for span in record.other_answers],
        # Its writer is not here to revise it.
        status=Question.Status.IN_REVIEW if status == Question.Status.RETURNED else status,
        validation=level if status == Question.Status.ACCEPTED else "",
        **columns,
    )


def _pseudonym(study: Study, writer: str) -> str:
    """Another tool's file may hold a name or an email address, which must not reach an export."""
    if not writer or _PSEUDONYM.fullmatch(writer):
        return writer
    return f"p-{salted_hmac(f'writer {study.pk}', writer, algorithm='sha256').hexdigest()[:10]}"


@transaction.atomic
def _save(study: Study, lines: list[Line], report: Report) -> None:
    # One batch at a time for each study, so that two imports of one file cannot both find a pair new.
    Study.objects.select_for_update(no_key=True).filter(pk=study.pk).values("pk").get()
    lines = _without_taken_ids(study, lines, report)
    pairs = _save_pairs(study, [line.pair for line in lines], report)
    questions = []
    for line, pair in zip(lines, pairs, strict=True):
        for question in line.questions:
            question.pair_id = pair.pk
            questions.append(question)
    Question.objects.bulk_create(questions)
    report.notes["Questions added"] += len(questions)


def _without_taken_ids(study: Study, lines: list[Line], report: Report) -> list[Line]:
    """Drop the questions that are there already, and refuse a line that gives another question's id."""
    uids = [question.uid for line in lines for question in line.questions]
    stored = study.questions.filter(uid__in=uids).values_list(
        "uid", "pair__news__digest", "pair__wiki__digest", "text"
    )
    known = {uid: tuple(identity) for uid, *identity in stored}
    kept = []
    for line in lines:
        new, claimed = [], {}
        for question in line.questions:
            identity = (line.pair.news.digest, line.pair.wiki.digest, question.text)
            holder = known.get(question.uid) or claimed.get(question.uid)
            if holder is None:
                claimed[question.uid] = identity
                new.append(question)
            elif holder != identity:
                cause = f"Another question has the id “{question.uid}”. Change the id, or leave it out."
                report.refuse(Problem(line.place, cause, line.file))
                break
        else:
            known |= claimed
            kept.append(line._replace(questions=new))
    return kept


def _save_pairs(study: Study, pairs: list[Pair], report: Report) -> list[Pair]:
    """For each pair, the study's own: the one that it already had, or this one, now saved."""
    passages: dict[str, Passage] = {}
    for pair in pairs:
        pair.news, pair.wiki = (passages.setdefault(each.digest, each) for each in (pair.news, pair.wiki))
    old = dict(study.passages.filter(digest__in=passages).values_list("digest", "pk"))
    for digest, pk in old.items():
        passages[digest].pk = pk
    Passage.objects.bulk_create(passage for passage in passages.values() if passage.pk is None)

    stored = Pair.objects.filter(news__in=[pair.news.pk for pair in pairs if pair.news.digest in old])
    known = {(pair.news_id, pair.wiki_id): pair for pair in stored.only("news_id", "wiki_id")}
    own = [known.setdefault((pair.news.pk, pair.wiki.pk), pair) for pair in pairs]
    added = len(Pair.objects.bulk_create(pair for pair in known.values() if pair.pk is None))
    report.added += added
    report.duplicates += len(pairs) - added
    return own
