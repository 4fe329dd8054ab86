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
from releases.analysing import with_removed_questions
from releases.exporting import EMPTY, Export
from releases.importing import upload_pairs
from releases.releasing import Plan, start_release
from releases.selection import Selection
from studies.access import user_of
from studies.admin.pages import owner_page, study_page
from studies.errors import Refused
from studies.models import Study


@owner_page("export", "study-export")
def export_page(request: HttpRequest, study: Study) -> HttpResponseBase:
    user = user_of(request)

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
    return study_page(request, study, "releases/export", "Export", form=form, **context)


@owner_page("import-pairs", "study-import-pairs")
def import_pairs_page(request: HttpRequest, study: Study) -> HttpResponseBase:
    user = user_of(request)
    form = forms.PairsForm(request)
    return form.submit(partial(upload_pairs, study, user)) or study_page(
        request,
        study,
        "releases/import_pairs",
        "Import ready-made pairs",
        form=form,
        tab="admin:study-import",
    )


@owner_page("releases/new", "study-new-release")
def new_release_page(request: HttpRequest, study: Study) -> HttpResponseBase:
    user = user_of(request)
    form = forms.ReleaseForm(request, study)
    return form.submit(lambda **plan: start_release(study, user, Plan(**plan))) or study_page(
        request, study, "releases/new_release", "New release", form=form, tab="admin:study-export"
    )


@owner_page("releases/<str:name>/download", "study-release-download")
def download_release(request: HttpRequest, study: Study, name: str) -> FileResponse:
    user = user_of(request)
    return frozen.archive_response(frozen.get_release(study, name), user)


@owner_page("releases/<str:name>/withdraw", "study-release-withdraw")
def withdraw_page(request: HttpRequest, study: Study, name: str) -> HttpResponseBase:
    user = user_of(request)
    release, form = frozen.get_release(study, name), forms.WithdrawalForm(request)

    def withdraw(reason: str) -> HttpResponseBase:
        frozen.withdraw_release(release, reason, user)
        messages.success(request, f"Release {release} is withdrawn.")
        return redirect("admin:study-export", study.slug)

    return form.submit(withdraw) or study_page(
        request,
        study,
        "releases/withdraw",
        f"Withdraw release {release}",
        form=form,
        tab="admin:study-export",
    )
