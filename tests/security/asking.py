import copy
import re
from dataclasses import dataclass

from django.db import connection, transaction

_WRITE = re.compile(r"\s*(INSERT|UPDATE|DELETE)\b(?!.*(django_session|pairs_exposure))")


@dataclass
class Reply:
    status: int
    headers: dict
    body: bytes
    wrote: bool

    @property
    def refused(self):
        # Django's admin sends people to its index for a row that is not theirs.
        sent_away = self.headers.get("Location", "").partition("?")[0] in (
            "/sign-in/",
            "/admin/login/",
            "/admin/",
        )
        return self.status in (401, 403, 404, 405) or sent_away


def ask(client, method, address, body=None):
    """One request, whose changes are then undone."""
    statements, cookies = [], copy.deepcopy(client.cookies)

    def watch(execute, sql, params, many, context):
        result = execute(sql, params, many, context)
        if sql.lstrip().startswith("INSERT") or context["cursor"].rowcount > 0:
            statements.append(sql)
        return result

    with transaction.atomic(), connection.execute_wrapper(watch):
        if method == "GET":
            reply = client.get(address, body)
        else:
            as_json = {"content_type": "application/json"} if body and address.startswith("/api/") else {}
            reply = client.post(address, body or {}, **as_json)
        content = b"".join(reply.streaming_content) if reply.streaming else reply.content
        transaction.set_rollback(True)
    client.cookies = cookies
    return Reply(reply.status_code, reply.headers, content, any(map(_WRITE.match, statements)))
