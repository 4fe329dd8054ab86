"""What the review desk's pages share."""

from typing import Any

from django.contrib import admin
from django.http import HttpRequest
from django.template.response import TemplateResponse

from studies.access import get_study
from studies.admin.scoping import user_of
from studies.models import Role, Study


def reviewed_study(request: HttpRequest, slug: str) -> Study:
    return get_study(user_of(request), slug, Role.REVIEWER)


def study_page(
    request: HttpRequest, study: Study, template: str, title: str, *, status: int = 200, **context: Any
) -> TemplateResponse:
    context |= admin.site.each_context(request) | {"study": study, "title": title}
    return TemplateResponse(request, f"admin/{template}.html", context, status=status)
