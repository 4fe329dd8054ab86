"""Who the caller is, and the API's own description."""

from django.urls import path
from drf_spectacular.utils import extend_schema
from rest_framework import serializers
from rest_framework.request import Request
from rest_framework.response import Response

from studies.api import schema
from studies.api.base import View
from studies.models import Member, Role, Study


class MembershipSerializer(serializers.Serializer):
    study = serializers.CharField(source="study.slug")
    name = serializers.CharField(source="study.name")
    state = serializers.ChoiceField(Study.State.choices, source="study.state")
    roles = serializers.ListField(child=serializers.ChoiceField(Role.choices))
    standing = serializers.ChoiceField(Member.Standing.choices)
    pseudonym = serializers.CharField()


class MeSerializer(serializers.Serializer):
    username = serializers.CharField()
    studies = MembershipSerializer(many=True)


class Me(View):
    @extend_schema(summary="Who you are, and your roles in each study", responses=MeSerializer)
    def get(self, request: Request) -> Response:
        studies = self.user.memberships.select_related("study").order_by("study_id")
        return Response(MeSerializer({"username": self.user.username, "studies": studies}).data)


urlpatterns = [
    path("me/", Me.as_view(), name="api-me"),
    path("schema/", schema.schema, name="api-schema"),
    path("docs/", schema.browse, name="api-docs"),
]
