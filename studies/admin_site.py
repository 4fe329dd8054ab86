from django.contrib import admin
from django.http import HttpRequest


class StudyAdminSite(admin.AdminSite):
    site_header = site_title = "ParallelQA"

    def has_permission(self, request: HttpRequest) -> bool:
        user = request.user
        if not user.is_authenticated:
            return False
        memberships = user.memberships
        return (
            user.is_superuser
            or (memberships.filter(is_owner=True) | memberships.filter(is_reviewer=True)).exists()
        )
