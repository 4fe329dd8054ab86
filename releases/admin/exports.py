"""A study's Export page, its releases, and the upload of ready-made pairs."""

from functools import partial
from typing import Any

from django.contrib import messages
from django.db.models import Count
from django.http import FileResponse, HttpRequest
from django.http.response import HttpResponseBase
from django.shortcuts import redirect

from releases import frozen
from releases.admin import forms
from releases.admin.pages import page
from releases.analysing import with_removed_questions
from releases.exporting import EMPTY, Export
from releases.importing import upload_pairs
from releases.releasing import Plan, start_release
from releases.selection import Selection
from studies.access import get_study
from studies.admin.scoping import user_of
from studies.errors import Refused


def export_page(request: HttpRequest, slug: str) -> HttpResponseBase:
    user = user_of(request)
    study = get_study(user, slug)

    def download(**options: Any) -> HttpResponseBase:
        export = Export(study, **options)
        response = export.response(user)
        if export.is_empty:
            raise Refused(EMPTY)
        return response

    form = forms.ExportForm(request, study)
    if response := form.submit(download):
        return response
    levels = dict(Selection(study).questions().values_list("validation").annotate(Count("pk")))
    context: dict[str, Any] = {
        "levels": levels,
        "accepted": sum(levels.values()),
        "releases": frozen.releases_of(study),
    }
    context["stale_analyses"] = with_removed_questions(study)
    return page(request, "export", study, "Export", form=form, **context)


def import_pairs_page(request: HttpRequest, slug: str) -> HttpResponseBase:
    user = user_of(request)
    study, form = get_study(user, slug), forms.PairsForm(request)
    return form.submit(partial(upload_pairs, study, user)) or page(
        request, "import_pairs", study, "Import ready-made pairs", form=form, tab="admin:study-import"
    )


def new_release_page(request: HttpRequest, slug: str) -> HttpResponseBase:
    user = user_of(request)
    study = get_study(user, slug)
    form = forms.ReleaseForm(request, study)
    return form.submit(lambda **plan: start_release(study, user, Plan(**plan))) or page(
        request, "new_release", study, "New release", form=form, tab="admin:study-export"
    )


def download_release(request: HttpRequest, slug: str, name: str) -> FileResponse:
    user = user_of(request)
    return frozen.archive_response(frozen.get_release(get_study(user, slug), name), user)


def withdraw_page(request: HttpRequest, slug: str, name: str) -> HttpResponseBase:
    user = user_of(request)
    study = get_study(user, slug)
    release, form = frozen.get_release(study, name), forms.WithdrawalForm(request)

    def withdraw(reason: str) -> HttpResponseBase:
        frozen.withdraw_release(release, reason, user)
        messages.success(request, f"Release {release} is withdrawn.")
        return redirect("admin:study-export", slug)

    return form.submit(withdraw) or page(
        request, "withdraw", study, f"Withdraw release {release}", form=form, tab="admin:study-export"
    )
