from functools import cache
from typing import Any, cast

from rest_framework import serializers
from rest_framework.views import APIView

from studies.models import User


@cache
def _checker(serializer: type[serializers.Serializer]) -> serializers.Serializer:
    # Building a serializer's fields costs more than checking a body, and checking keeps no state.
    return serializer()


class View(APIView):
    @property
    def user(self) -> User:
        return cast(User, self.request.user)

    def read(self, serializer: type[serializers.Serializer]) -> dict[str, Any]:
        """The request's body, checked."""
        return _checker(serializer).run_validation(self.request.data)
