from django.contrib.admin import apps


class StudyAdminConfig(apps.SimpleAdminConfig):
    """The URLs load the admin's pages, so that commands start without them."""

    default = False
    default_site = "studies.admin_site.StudyAdminSite"
