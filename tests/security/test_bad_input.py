"""Pages answer odd input with a refusal, never a 500. The REST routes are left to schemathesis."""

import re

import lxml.html
import pytest

from tests.security.asking import ask
from tests.security.rules import RULES, address, routes

HUGE = "9" * 30


def pages(world):
    clients = {who: world.browser(who) for who in ("anonymous", "writer", "validator", "owner")}
    for name, arguments in routes():
        if who := next((who for who in clients if who in RULES[name].who), None):
            yield clients[who], address(world, name, arguments)


def test_an_id_too_large_for_the_database_is_not_found(world):
    large = [(client, re.sub(r"/\d+/", f"/{HUGE}/", where)) for client, where in pages(world)]
    tried = [
        (client, method, where) for client, where in large if HUGE in where for method in ("GET", "POST")
    ]
    assert [where for client, method, where in tried if ask(client, method, where).status >= 500] == []
    assert len(tried) > 50


def submissions(reply, where, value):
    """Each form of a page with the odd value in every field, once for each of its buttons."""
    for form in lxml.html.fromstring(reply.body).xpath("//main//form"):
        fields = dict.fromkeys(form.xpath(".//*[self::input or self::select or self::textarea]/@name"), value)
        for button in form.xpath(".//button[@name]")[:4] or [None]:
            pressed = {} if button is None else {button.get("name"): button.get("value", "")}
            yield form.method, form.get("action") or where, fields | pressed


@pytest.mark.parametrize("value", ["a\0b", HUGE], ids=["nul", "huge"])
def test_an_odd_value_in_every_field_of_every_form(world, value):
    faults, sent = [], 0
    for client, where in pages(world):
        reply = ask(client, "GET", where) if not where.startswith("/api/") else None
        if reply and reply.status == 200 and reply.headers["Content-Type"].startswith("text/html"):
            for method, action, fields in submissions(reply, where, value):
                sent += 1
                if ask(client, method, action, fields).status >= 500:
                    faults.append(f"{method} {action} {list(fields)}")
    assert not faults, "\n".join(faults)
    assert sent > 30
