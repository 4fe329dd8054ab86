from pairs.api import builds, imports

urlpatterns = [*imports.urlpatterns, *builds.urlpatterns]
