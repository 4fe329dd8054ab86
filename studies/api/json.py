"""JSON in and out through orjson, which is quick and refuses lone surrogates."""

from collections.abc import Mapping
from typing import IO, Any

import orjson
from django.conf import settings
from rest_framework import parsers, renderers

from studies.errors import Refused, TooLarge

DEEPEST = 32


def _too_deep() -> Refused:
    return Refused(f"The body is nested more than {DEEPEST} levels deep.", "parse_error")


def _check_depth(value: Any, depth: int = 1) -> None:
    if isinstance(value, dict | list):
        if depth > DEEPEST:
            raise _too_deep()
        for inner in value.values() if isinstance(value, dict) else value:
            _check_depth(inner, depth + 1)


class JSONParser(parsers.BaseParser):
    media_type = "application/json"

    def parse(
        self, stream: IO[Any], media_type: str | None = None, parser_context: Mapping[str, Any] | None = None
    ) -> Any:
        limit = settings.DATA_UPLOAD_MAX_MEMORY_SIZE
        body = stream.read(limit + 1)
        if len(body) > limit:
            raise TooLarge(f"The body is larger than {limit:,} bytes. Send files as uploads.")
        try:
            data = orjson.loads(body)
        except orjson.JSONDecodeError as error:
            if "depth" in error.msg:
                raise _too_deep() from None
            raise Refused(f"The body is not valid JSON: {error}.", "parse_error") from None
        _check_depth(data)
        return data


class JSONRenderer(renderers.BaseRenderer):
    media_type = "application/json"
    format = "json"
    charset = None

    def render(
        self,
        data: Any,
        accepted_media_type: str | None = None,
        renderer_context: Mapping[str, Any] | None = None,
    ) -> bytes:
        return b"" if data is None else orjson.dumps(data, default=str, option=orjson.OPT_NON_STR_KEYS)
