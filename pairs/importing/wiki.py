"""The job that imports Wikipedia pages."""

from functools import partial
from typing import Any

from pairs.importing.batches import Import
from pairs.readers.wiki import WikiReader
from pairs.wikipedia.saving import WikiBatch
from studies.jobs.runner import Run


def import_wiki(
    run: Run,
    files: list[dict[str, str]],
    columns: dict[str, str] | None = None,
    encoding: str = "",
    licence: str = "",
    replace: bool = False,
    upload: str = "",
) -> dict[str, Any]:
    start_batch = partial(WikiBatch, licence=licence, replace=replace)
    return Import(run, WikiReader(columns), start_batch, lambda entry: len(entry.raw)).read(
        files, encoding, upload
    )
