"""Every route against every role."""

import logging

from django.test import Client

from tests.security.asking import ask
from tests.security.rules import EVERYONE, RULES, address, routes
from tests.security.world import MARK

OUTSIDE = {"anonymous", "outsider", "neighbour"}


def faults_of(client, where, rule, *, allowed, outside):
    replies = {"GET": ask(client, "GET", where), "POST": ask(client, "POST", where, rule.body)}
    if allowed and rule.who != EVERYONE and all(reply.refused for reply in replies.values()):
        yield "is refused"
    for method, reply in replies.items():
        if reply.status >= 500:
            yield f"gets {reply.status} on {method}"
        if not allowed and (reply.wrote or not reply.refused):
            yield f"is let through on {method} ({reply.status}{', with a write' * reply.wrote})"
        if outside and not rule.shares and MARK.encode() in reply.body:
            yield f"sees the study's text on {method}"
        if "default-src 'self'" not in reply.headers.get("Content-Security-Policy", ""):
            yield f"gets no Content-Security-Policy on {method}"


def test_every_route_has_a_rule_and_keeps_it(world, caplog):
    caplog.set_level(logging.ERROR, "django.request")
    found = dict(routes())
    assert found.keys() == RULES.keys(), "Each route needs a line in tests/security/rules.py."
    clients, faults = {who: world.browser(who) for who in sorted(EVERYONE)}, []
    for name, arguments in found.items():
        rule = RULES[name]
        trials = [(who, address(world, name, arguments), who in rule.who) for who in clients]
        if {"study", "slug"} & set(arguments) and (rule.row or "name" in arguments):
            # This study's row, asked for under the neighbour's own study.
            trials.append(("neighbour", address(world, name, arguments, "other"), False))
        for who, where, allowed in trials:
            for fault in faults_of(clients[who], where, rule, allowed=allowed, outside=who in OUTSIDE):
                faults.append(f"{name} {where}: {who} {fault}")
    assert not faults, "\n".join(faults)


def test_no_route_takes_a_post_from_a_login_without_its_csrf_token(world):
    let_through = []
    for name, arguments in routes():
        if who := min(RULES[name].who - {"anonymous"}, default=None):
            client = Client(enforce_csrf_checks=True)
            client.force_login(world.users[who])
            if ask(client, "POST", address(world, name, arguments), RULES[name].body).status != 403:
                let_through.append(name)
    assert let_through == []
