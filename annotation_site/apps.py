from django.contrib.admin import apps


class StudyAdminConfig(apps.AdminConfig):
    default = False
    default_site = "studies.admin_site.StudyAdminSite"
