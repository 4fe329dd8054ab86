from rest_framework import authentication
from rest_framework.exceptions import AuthenticationFailed

from studies.models import User
from studies.tokens import token_holder


class TokenAuthentication(authentication.TokenAuthentication):
    def authenticate_credentials(self, key: str) -> tuple[User, None]:
        user = token_holder(key)
        if user is None:
            raise AuthenticationFailed("This token is unknown or revoked.")
        return user, None
