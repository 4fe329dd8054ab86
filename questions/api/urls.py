from questions.api import coaching, dashboard, my_work, reviewing, tasks, validating

urlpatterns = [
    *tasks.urlpatterns,
    *coaching.urlpatterns,
    *validating.urlpatterns,
    *reviewing.urlpatterns,
    *my_work.urlpatterns,
    *dashboard.urlpatterns,
]
