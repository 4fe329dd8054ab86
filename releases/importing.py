"""Add ready-made pairs, and their questions, to a study."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from typing import Any, NamedTuple

from django.core.files.uploadedfile import UploadedFile
from django.db.models import Model
from django.utils.crypto import salted_hmac

from pairs.importing.batches import Import
from pairs.importing.uploads import store_upload
from pairs.keys import document_key, text_digest
from pairs.models import Pair, Passage
from pairs.readers.formats import build_records
from pairs.readers.jsonfiles import json_records
from pairs.readers.records import Problem, Row, Unreadable
from pairs.readers.report import Report
from pairs.readers.source import Source
from questions.models import InferenceType, Question
from questions.spans import check_answer
from questions.writing.submitting import check_wording
from releases.formats import records
from releases.formats.pairs_file import parse_pair
from releases.inserting import insert, prefer_quick_compression
from releases.selection import STATUSES
from studies.errors import Refused
from studies.jobs.queue import enqueue
from studies.jobs.runner import Run
from studies.locks import lock_study
from studies.models import Job, Study, User

JOB = "releases.importing.import_pairs"
_STATES = [state for state in Pair.State.values if state != Pair.State.CONTROL]
_LEVELS, _TYPES = Question.Level.values, InferenceType.values
_PSEUDONYM = re.compile(r"p-[0-9a-f]{10}")


Columns = dict[str, Any]


class Line(NamedTuple):
    """A line's rows, checked but not saved."""

    news: Columns
    wiki: Columns
    pair: Columns
    questions: list[Columns]

    @property
    def digests(self) -> tuple[str, str]:
        return self.news["digest"], self.wiki["digest"]

    def size(self) -> int:
        return len(self.news["text"]) + len(self.wiki["text"]) + 1000 * len(self.questions)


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
    return build_records(json_records(source), lambda fields: _line(study, parse_pair(fields)))


def _one_of(value: str, choices: list[str], name: str) -> str:
    if value not in choices:
        raise Refused(f"“{value}” is not {name}. Choose from {', '.join(choices)}.")
    return value


def _line(study: Study, record: records.PairRecord) -> Line:
    pair = {
        "state": _one_of(record.state, _STATES, "a pair's state"),
        "entity": record.entity,
        "mentions": record.mentions,
    }
    line = Line(_passage("news", record.news), _passage("wiki", record.wiki), pair, [])
    for number, question in enumerate(record.questions, 1):
        try:
            line.questions.append(_question(study, line, question))
        except Refused as refusal:
            raise Refused(f"Question {number}: {refusal}") from None
    return line


def _passage(side: str, record: records.PassageRecord) -> Columns:
    return {
        **{name: getattr(record, name) for name in record.__slots__ if name != "id"},
        "side": side,
        "external_id": record.id,
        "digest": text_digest(side, record.title, record.text),
        "document": document_key(side, record.title, record.text),
    }


def _question(study: Study, line: Line, record: records.QuestionRecord) -> Columns:
    texts = {"news": line.news["text"], "wiki": line.wiki["text"]}
    wording = check_wording(record.text, record.answer, record.evidence, texts)
    further = [check_answer(span, texts) for span in record.other_answers]
    said = (str(wording[name]) for name in ("text", "answer_side", "answer_start", "answer_end"))
    status = _one_of(record.status, STATUSES, "a status")
    level = _one_of(record.validation or "imported", _LEVELS, "a validation level")
    return {
        # Without an id of its own a question is known by what it says, so that it is not added twice.
        "uid": record.id or text_digest(*line.digests, *said)[:24],
        **wording,
        "further_answers": [span.as_json() | {"text": span.cut(texts)} for span in further],
        "inference_type": _one_of(record.inference_type, _TYPES, "an inference type"),
        "imported_writer": _pseudonym(study, record.writer),
        "status": "in_review" if status == "returned" else status,  # Its writer is not here to revise it.
        "validation": level if status == "accepted" else "",
    }


def _pseudonym(study: Study, writer: str) -> str:
    """Another tool's file may hold a name or an email address, which must not reach an export."""
    if not writer or _PSEUDONYM.fullmatch(writer):
        return writer
    return f"p-{salted_hmac(f'writer {study.pk}', writer, algorithm='sha256').hexdigest()[:10]}"


class _Batch:
    def __init__(self, study: Study, lines: Sequence[Line], report: Report) -> None:
        self.study, self.report = study, report
        self.lines: list[Line] = []
        uids = [question["uid"] for line in lines for question in line.questions]
        stored = study.questions.filter(uid__in=uids)
        rows = stored.values_list("uid", "pair__news__digest", "pair__wiki__digest", "text")
        self.holders = {uid: tuple(identity) for uid, *identity in rows}

    def add(self, record: Line) -> None:
        """Refuse a line that uses another question's id."""
        claimed: dict[str, tuple[str, ...]] = {}
        for question in record.questions:
            uid, identity = question["uid"], (*record.digests, question["text"])
            if self.holders.get(uid, claimed.setdefault(uid, identity)) != identity:
                raise Unreadable(f"Another question has the id “{uid}”. Change the id, or leave it out.")
        self.holders |= claimed
        self.lines.append(record)

    def save(self) -> None:
        # One batch at a time for each study, so that two imports of one file cannot both find a row new.
        lock_study(self.study.pk)
        prefer_quick_compression()
        passages = [each for line in self.lines for each in (line.news, line.wiki)]
        digests = [passage["digest"] for passage in passages]
        old_passages = dict(self.study.passages.filter(digest__in=digests).values_list("digest", "pk"))
        pks = self._add(Passage, zip(digests, passages, strict=True), old_passages)

        keys = [(pks[line.news["digest"]], pks[line.wiki["digest"]]) for line in self.lines]
        stored = Pair.objects.filter(
            news__in=set(old_passages.values()).intersection(news for news, _ in keys)
        )
        old_pairs = {(news, wiki): pk for news, wiki, pk in stored.values_list("news", "wiki", "pk")}
        keyed = list(zip(keys, self.lines, strict=True))
        pairs = ((key, line.pair | {"news_id": key[0], "wiki_id": key[1]}) for key, line in keyed)
        pks = self._add(Pair, pairs, old_pairs)
        self.report.added += len(pks) - len(old_pairs)
        self.report.duplicates += len(keys) - (len(pks) - len(old_pairs))

        old_questions = dict(Question.objects.filter(pair__in=old_pairs.values()).values_list("uid", "pk"))
        questions = (
            (each["uid"], each | {"pair_id": pks[key]}) for key, line in keyed for each in line.questions
        )
        self.report.notes["Questions added"] += len(self._add(Question, questions, old_questions)) - len(
            old_questions
        )

    def _add(
        self, model: type[Model], rows: Iterable[tuple[Any, Columns]], old: dict[Any, int]
    ) -> dict[Any, int]:
        """Save the first row under each key that is not `old`, and return the id for every key."""
        new: dict[Any, Columns] = {}
        for key, row in rows:
            if key not in old and key not in new:
                new[key] = row | {"study_id": self.study.pk}
        return old | dict(zip(new, insert(model, list(new.values())), strict=True))
