from django.urls import path

from questions.pay import pages

urlpatterns = [
    path("prolific/<slug:secret>/", pages.arrive, name="prolific"),
    path("studies/<slug:study>/visit/", pages.visit_page, name="visit"),
    path("studies/<slug:study>/consent/", pages.consent, name="consent"),
]
