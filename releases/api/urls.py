from django.urls import path

from releases.api.exports import ExportFile

urlpatterns = [
    path("studies/<slug:study>/export/<slug:format>/", ExportFile.as_view(), name="api-export"),
]
