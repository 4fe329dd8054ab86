from studies.api import accounts, jobs

urlpatterns = [*jobs.urlpatterns, *accounts.urlpatterns]
