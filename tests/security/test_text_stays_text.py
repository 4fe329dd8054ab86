"""Markup and a formula stand in every text field of the world's study."""

import csv
import io
import zipfile

import lxml.html
import pytest
from playwright.sync_api import expect

from studies.texts import render_markdown
from tests.security.asking import ask
from tests.security.rules import RULES, address, routes
from tests.security.world import HOSTILE, MARK


def replies(world):
    clients = {who: world.browser(who) for who in ("writer", "validator", "owner")}
    for name, arguments in routes():
        for who in sorted(RULES[name].who & clients.keys()):
            yield name, ask(clients[who], "GET", address(world, name, arguments))


def tables_in(reply):
    if reply.headers.get("Content-Type", "").startswith("text/csv"):
        yield reply.body
    elif zipfile.is_zipfile(io.BytesIO(reply.body)):
        archive = zipfile.ZipFile(io.BytesIO(reply.body))
        yield from (archive.read(name) for name in archive.namelist() if name.endswith(".csv"))


def test_no_page_has_the_markup_and_no_table_the_formula(world):
    showing, cells = set(), []
    for name, reply in replies(world):
        if reply.body and reply.headers["Content-Type"].startswith("text/html"):
            page = lxml.html.fromstring(reply.body)
            assert not page.xpath(f"//{MARK} | //*[starts-with(@href, 'javascript:')]"), name
            if HOSTILE in page.text_content():
                showing.add(name)
        for table in tables_in(reply):
            cells += [cell for row in csv.reader(io.StringIO(table.decode("utf-8-sig"))) for cell in row]
    assert {"my-work", "consent", "admin:questions_question_change", "admin:study-audit"} <= showing
    assert {f"'{HOSTILE}", "'-1+1"} <= set(cells)
    assert [cell for cell in cells if cell.lstrip().startswith(("=", "+", "-", "@"))] == []


@pytest.mark.parametrize(
    ("who", "name"),
    [
        ("writer", "write"),
        ("writer", "revise"),
        ("writer", "attempt-step"),
        ("validator", "validate"),
        ("owner", "preview"),
    ],
)
def test_pages_that_scripts_draw_show_the_markup_as_text(transactional_db, world, open_page, who, name):
    page = open_page(world.members[who], address(world, name, dict(routes())[name]))
    if page.locator("#start").count():
        page.click("#start")
    expect(page.locator(".pane .text").first).to_contain_text(HOSTILE)
    assert page.locator(MARK).count() == 0


@pytest.mark.parametrize(
    "source",
    [
        "<script>a</script>",
        "<img src=x onerror=a>",
        "[a](javascript:a)",
        "[a](data:text/html,a)",
        '[a](/ "x\\" onclick=\\"a")',
    ],
)
def test_markdown_yields_no_script(source):
    page = lxml.html.fromstring(render_markdown(f"**Bold** {source}"))
    assert page.xpath("//strong")
    assert not page.xpath("//script | //@onerror | //@onclick | //@href[contains(., ':')]")
