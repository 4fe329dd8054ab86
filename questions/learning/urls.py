from django.urls import path

from questions.learning import pages
from questions.models import Part

urlpatterns = [
    path("studies/<slug:study>/instructions/", pages.instructions, name="instructions"),
    path("studies/<slug:study>/tutorial/", pages.overview, {"part": Part.TUTORIAL}, name="tutorial"),
    path("studies/<slug:study>/test/", pages.overview, {"part": Part.TEST}, name="test"),
    path("studies/<slug:study>/attempts/<int:pk>/<int:number>/", pages.step, name="attempt-step"),
]
