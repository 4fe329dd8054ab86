"""The OpenAPI description, and a page to browse it that needs no network."""

from functools import cache
from typing import Any

from csp.constants import SELF
from csp.decorators import csp_update
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe
from drf_spectacular.generators import SchemaGenerator
from drf_spectacular.renderers import OpenApiJsonRenderer

_REFUSAL = {
    "type": "object",
    "required": ["detail", "code"],
    "properties": {
        "detail": {"type": "string", "description": "A sentence for a person."},
        "code": {"type": "string", "description": "The cause, for a program."},
    },
}
_STATUSES = {
    "4XX": "Refused: bad input (400), no login (401), no right (403, 404), a conflict (409), "
    "too large (413) or too fast (429).",
    "503": "The database is not answering, or the disk is full. Try again.",
}


def add_refusals(result: dict[str, Any], **context: Any) -> dict[str, Any]:
    """Every route refuses in the same shape."""
    result["components"]["schemas"]["Refusal"] = _REFUSAL
    content = {"application/json": {"schema": {"$ref": "#/components/schemas/Refusal"}}}
    for operations in result["paths"].values():
        for operation in operations.values():
            for status, description in _STATUSES.items():
                operation["responses"][status] = {"description": description, "content": content}
    return result


@cache
def _document() -> bytes:
    return OpenApiJsonRenderer().render(SchemaGenerator().get_schema(public=True), renderer_context={})


@require_safe
def schema(request: HttpRequest) -> HttpResponse:
    return HttpResponse(_document(), content_type="application/json")


@require_safe
@csp_update({"img-src": [SELF, "data:"]})  # Swagger UI's stylesheet carries its icons.
def browse(request: HttpRequest) -> HttpResponse:
    return render(request, "api_docs.html")
