"""What a function raises when it will not do something. The message is a sentence for the user.

Pages, REST, commands and jobs each show a refusal in their own way.
"""


class Refused(Exception):
    status = 400
    code = "invalid"

    def __init__(self, message: str, code: str = "") -> None:
        super().__init__(message)
        self.code = code or self.code


class Forbidden(Refused):
    status = 403
    code = "forbidden"


class NotFound(Refused):
    status = 404
    code = "not_found"


class Conflict(Refused):
    status = 409
    code = "conflict"


class TooLarge(Refused):
    status = 413
    code = "too_large"


class TooFast(Refused):
    status = 429
    code = "too_fast"


class Unavailable(Refused):
    status = 503
    code = "unavailable"


def os_error_sentence(error: OSError) -> str:
    return f"{error.filename}: {error.strerror}." if error.filename else f"{error.strerror or error}."
