from django.urls import include, path

from releases.api import analyses, exports, releases

_in_study = [
    path("export/<slug:format>/", exports.ExportFile.as_view(), name="api-export"),
    path("pairs/", exports.PairsUpload.as_view(), name="api-import-pairs"),
    path("releases/", releases.Releases.as_view(), name="api-releases"),
    path("releases/<str:name>/download/", releases.ReleaseArchive.as_view(), name="api-release-download"),
    path("releases/<str:name>/withdraw/", releases.WithdrawRelease.as_view(), name="api-release-withdraw"),
    path("analyses/", analyses.Analyses.as_view(), name="api-analyses"),
    path("analyses/<int:pk>/results/<slug:format>/", analyses.AnalysisResults.as_view(), name="api-analysis"),
    path(
        "analyses/<int:pk>/predictions/", analyses.AddPredictions.as_view(), name="api-analysis-predictions"
    ),
    path("analyses/<int:pk>/reader/", analyses.AddReader.as_view(), name="api-analysis-reader"),
]
urlpatterns = [path("studies/<slug:study>/", include(_in_study))]
