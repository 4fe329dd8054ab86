"""Run a reader on both passages and on each alone. Torch loads only when a reader does."""

from pkgutil import resolve_name
from typing import Protocol

from releases.analysis.dataset import Answer, Paragraph
from studies.errors import Refused

VIEWS = {"both": "both passages", "news": "news alone", "wiki": "Wikipedia alone"}


class Answers(Protocol):
    def answer(self, question: str, context: str) -> Answer: ...


def load_reader(model: str) -> Answers:
    try:
        reader = resolve_name("releases.analysis.reader:Reader")
    except ImportError:
        raise Refused(
            'The reader needs torch and transformers. In the project\'s folder, run: pip install ".[reader]"'
        ) from None
    try:
        return reader(model)
    except (OSError, ValueError) as error:
        raise Refused(f"The model “{model}” cannot be used: {str(error).splitlines()[0]}") from None


def read_views(reader: Answers, paragraph: Paragraph, question: str) -> dict[str, Answer]:
    """Offsets are in the whole context. A context that names no passages is only read whole."""
    found = {"both": reader.answer(question, paragraph.context)}
    for side, part in paragraph.sides.items():
        text, start = reader.answer(question, paragraph.context[part.start : part.end])
        found[side] = Answer(text, part.start + (start or 0))
    return found


def system_name(model: str, view: str) -> str:
    return f"{model.rstrip('/').rpartition('/')[2]}, {VIEWS[view]}"
