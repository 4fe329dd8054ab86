"""The admin site. It admits owners and reviewers, and leaves signing in to the site's own pages."""

from typing import Any

from django.contrib import admin
from django.contrib.auth import REDIRECT_FIELD_NAME
from django.contrib.auth.models import Group
from django.contrib.auth.views import redirect_to_login
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect
from django.template.response import TemplateResponse
from django.urls import reverse
from django.utils.functional import SimpleLazyObject

from studies.access import studies_for
from studies.errors import Forbidden
from studies.models import Role, Study


def _studies(request: HttpRequest, role: str) -> Any:
    user = request.user
    return studies_for(user, role) if user.is_authenticated else Study.objects.none()


class StudyAdminSite(admin.AdminSite):
    site_header = site_title = "ParallelQA"
    index_title = "Your studies"
    enable_nav_sidebar = False

    def register(self, model_or_iterable: Any, admin_class: Any = None, **options: Any) -> None:
        # Rights come from a member's roles in a study, so groups would grant nothing.
        if model_or_iterable not in (Group, (Group,)):
            super().register(model_or_iterable, admin_class, **options)

    def has_permission(self, request: HttpRequest) -> bool:
        user = request.user
        if not user.is_authenticated:
            return False
        return user.is_superuser or studies_for(user, Role.REVIEWER).exists()

    def each_context(self, request: HttpRequest) -> dict[str, Any]:
        # Django's own also lists every model, at two queries each, for a sidebar that is switched off.
        return {
            "site_title": self.site_title,
            "site_header": self.site_header,
            "site_url": self.site_url,
            "has_permission": self.has_permission(request),
            "is_popup": False,
            "is_nav_sidebar_enabled": self.enable_nav_sidebar,
            "owned_studies": SimpleLazyObject(
                lambda: set(_studies(request, Role.OWNER).values_list("pk", flat=True))
            ),
        }

    def login(self, request: HttpRequest, extra_context: Any = None) -> HttpResponse:
        if not request.user.is_authenticated:
            return redirect_to_login(request.GET.get(REDIRECT_FIELD_NAME) or reverse("admin:index"))
        if not self.has_permission(request):
            raise Forbidden(
                "These pages are for a study's owners and reviewers, and you hold neither role. "
                "Your own work is on the start page."
            )
        return redirect("admin:index")

    def password_change(self, request: HttpRequest, extra_context: Any = None) -> Any:
        return redirect("account")

    def app_index(self, request: HttpRequest, app_label: str, extra_context: Any = None) -> Any:
        return redirect("admin:index")

    def index(self, request: HttpRequest, extra_context: Any = None) -> TemplateResponse:
        studies = _studies(request, Role.REVIEWER).order_by("-created_at")
        return super().index(request, {"studies": studies} | (extra_context or {}))
