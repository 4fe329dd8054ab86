from django.contrib import admin
from django.urls import include, path

from annotation_site.health import health

admin.autodiscover()

# The annotation loop comes first, as routes are tried in order.
urlpatterns = [
    path("api/", include("questions.api.urls")),
    path("api/", include("releases.api.urls")),
    path("api/", include("pairs.api.urls")),
    path("api/", include("studies.api.urls")),
    path("healthz", health, name="health"),
    path("admin/", admin.site.urls),
    path("", include("questions.pages.urls")),
    path("", include("questions.learning.urls")),
    path("", include("questions.pay.urls")),
    path("", include("studies.pages.urls")),
]
handler404 = "annotation_site.refusals.not_found"
