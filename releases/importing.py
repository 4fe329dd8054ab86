"""Add ready-made pairs, and their questions, to a study."""

import re
from collections.abc import Iterator, Sequence
from functools import partial
from typing import Any, NamedTuple

from django.core.files.uploadedfile import UploadedFile
from django.utils.crypto import salted_hmac

from pairs.importing.batches import Import
from pairs.importing.uploads import store_upload
from pairs.keys import text_digest
from pairs.models import Pair, Passage
from pairs.readers.records import Problem, Row, Unreadable
from pairs.readers.report import Report
from pairs.readers.source import Source
from questions.models import InferenceType, Question
from questions.spans import Span, check_answer
from questions.writing.submitting import Draft, check_draft
from releases.files import json_objects
from releases.formats import records
from releases.formats.pairs_file import parse_pair
from releases.selection import STATUSES, pair_id
from studies.errors import Refused
from studies.jobs.queue import enqueue
from studies.jobs.runner import Run
from studies.models import Job, Study, User

JOB = "releases.importing.import_pairs"
_STATES = [state for state in Pair.State.values if state != Pair.State.CONTROL]
_PSEUDONYM = re.compile(r"p-[0-9a-f]{10}")


class Line(NamedTuple):
    """A line's rows, checked but not saved."""

    pair: Pair
    questions: list[Question]

    def size(self) -> int:
        return len(self.pair.news.text) + len(self.pair.wiki.text) + 1000 * len(self.questions)


def upload_pairs(study: Study, user: User, file: UploadedFile) -> Job:
    return enqueue(JOB, "Import pairs", study=study, user=user, **store_upload([file]))


def import_pairs(
    run: Run, files: list[dict[str, str]], encoding: str = "", upload: str = ""
) -> dict[str, Any]:
    """A job. A line is saved whole or not at all, and importing a file again adds nothing."""
    study = run.job.study
    assert study is not None
    return Import(run, partial(_lines, study), partial(_Batch, study), Line.size).read(
        files, encoding, upload
    )


def _lines(study: Study, source: Source) -> Iterator[Row | Problem]:
    for item in json_objects(source):
        try:
            yield item if isinstance(item, Problem) else Row(item.place, _line(study, parse_pair(item.value)))
        except (Refused, Unreadable) as error:
            yield Problem(item.place, str(error))


def _one_of(value: str, choices: list[str], name: str) -> str:
    if value not in choices:
        raise Refused(f"“{value}” is not {name}. Choose from {', '.join(choices)}.")
    return value


def _line(study: Study, record: records.PairRecord) -> Line:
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
    return Line(pair, questions)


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


class _Batch:
    def __init__(self, study: Study, lines: Sequence[Line], report: Report) -> None:
        self.study, self.report = study, report
        self.lines: list[Line] = []
        stored = study.questions.filter(
            uid__in=[question.uid for line in lines for question in line.questions]
        )
        rows = stored.values_list("uid", "pair__news__digest", "pair__wiki__digest", "text")
        self.holders = {uid: tuple(identity) for uid, *identity in rows}

    def add(self, record: Line) -> None:
        """Leave out the questions that are there already. Refuse a line that uses another question's id."""
        new: list[Question] = []
        claimed: dict[str, tuple[str, ...]] = {}
        for question in record.questions:
            identity = (record.pair.news.digest, record.pair.wiki.digest, question.text)
            holder = self.holders.get(question.uid) or claimed.get(question.uid)
            if holder is None:
                claimed[question.uid] = identity
                new.append(question)
            elif holder != identity:
                raise Unreadable(
                    f"Another question has the id “{question.uid}”. Change the id, or leave it out."
                )
        self.holders |= claimed
        self.lines.append(Line(record.pair, new))

    def save(self) -> None:
        # One batch at a time for each study, so that two imports of one file cannot both find a pair new.
        Study.objects.select_for_update(no_key=True).filter(pk=self.study.pk).values("pk").get()
        pairs = _save_pairs(self.study, [line.pair for line in self.lines], self.report)
        questions = []
        for line, pair in zip(self.lines, pairs, strict=True):
            for question in line.questions:
                question.pair_id = pair.pk
                questions.append(question)
        Question.objects.bulk_create(questions, ignore_conflicts=True)
        self.report.notes["Questions added"] += len(questions)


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
