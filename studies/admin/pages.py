"""What the owner's pages have in common."""

from collections.abc import Callable
from typing import Any

from django.conf import settings
from django.contrib import admin
from django.http import HttpRequest, HttpResponse
from django.http.response import HttpResponseBase
from django.template.response import TemplateResponse
from django.urls import URLPattern, path

from studies.access import get_study, user_of
from studies.models import Role, Study

View = Callable[..., HttpResponseBase]  # A page, or a download.

# Filled as the admin modules are imported, and served by the Study admin.
OWNER_URLS: list[URLPattern] = []


def owner_page(route: str, name: str) -> Callable[[View], View]:
    """Serve the view at SLUG/route/, to the study's owners only. It is called with the study."""

    def register(view: View) -> View:
        def checked(request: HttpRequest, study: str, **arguments: Any) -> HttpResponseBase:
            return view(request, get_study(user_of(request), study), **arguments)

        OWNER_URLS.append(path(f"<slug:study>/{route}/", admin.site.admin_view(checked), name=name))
        return view

    return register


def study_page(
    request: HttpRequest, study: Study, template: str, title: str, *, status: int = 200, **context: Any
) -> HttpResponse:
    """Draw admin/TEMPLATE.html under the study's tabs. Give `tab` if the page is not a tab itself."""
    context |= admin.site.each_context(request) | {"study": study, "title": title}
    return TemplateResponse(request, f"admin/{template}.html", context, status=status)


def crowd_page(request: HttpRequest, study: Study, template: str, title: str, **context: Any) -> HttpResponse:
    context = {"tab": "admin:study-members", "local_only": not settings.PUBLIC_URL, **context}
    return study_page(request, study, f"crowd/{template}", title, **context)


def reviewed_study(request: HttpRequest, slug: str) -> Study:
    return get_study(user_of(request), slug, Role.REVIEWER)


def posted(request: HttpRequest) -> Any:
    return request.POST if request.method == "POST" else None
