"""The addresses of a study's Export and Analyses pages. Each view checks that the person owns the study."""

from collections.abc import Callable
from typing import Any

from django.contrib import admin
from django.http import HttpRequest
from django.urls import URLPattern, path

from releases.admin import analyses, errors, exports
from releases.models import Release
from studies.admin.scoping import StudyScopedAdmin

_PAGES: list[tuple[str, Callable[..., Any], str]] = [
    ("export/", exports.export_page, "export"),
    ("import-pairs/", exports.import_pairs_page, "import-pairs"),
    ("new/", exports.new_release_page, "new-release"),
    ("release/<str:name>/download/", exports.download_release, "release-download"),
    ("release/<str:name>/withdraw/", exports.withdraw_page, "release-withdraw"),
    ("analyses/", analyses.analyses_page, "analyses"),
    ("analyses/<int:pk>/", analyses.analysis_page, "analysis"),
    ("analyses/<int:pk>/errors/", errors.errors_page, "analysis-errors"),
]


@admin.register(Release)
class ReleaseAdmin(StudyScopedAdmin):
    def get_urls(self) -> list[URLPattern]:
        view = self.admin_site.admin_view
        return [
            path(f"<slug:slug>/{route}", view(page), name=f"study-{name}") for route, page, name in _PAGES
        ]

    def has_module_permission(self, request: HttpRequest) -> bool:
        return False
