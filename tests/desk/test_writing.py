"""The writing desk in Chromium."""

import re

import pytest
from playwright.sync_api import expect

from pairs.models import Exposure
from questions.models import Question, Task
from studies.models import Recruitment, Study, Visit
from tests import cast
from tests.desk.browsing import click_on, compose, drag, marked, open_desk, press, says, submit

pytestmark = pytest.mark.usefixtures("live_server")


def test_a_newcomer_reads_the_instructions_before_a_task_is_taken(open_page, pair, writer):
    page = open_page(writer, "/studies/pilot/write/")
    expect(page.locator("#intro")).to_contain_text("two candidates")
    assert not writer.tasks.exists()
    page.click("#start")
    expect(page.locator("#work")).to_be_visible()
    page.reload()
    expect(page.locator("#work")).to_be_visible()
    assert marked(page, "mention") == "Ada Quill" + "Quill" + "Ada Quill"


def test_several_questions_on_a_pair_and_then_the_next(open_page, study, pair, writer):
    second = cast.make_pair(study, news_title="A second report")
    page = open_desk(open_page, writer)
    compose(page)
    page.select_option("#inference", "spatial")
    submit(page)
    question = Question.objects.get()
    evidence = [pair.texts[span["side"]][span["start"] : span["end"]] for span in question.evidence]
    assert evidence == ["Quill cut the ribbon in Lima.", "She won the Lantern Prize in 1998."]
    assert (question.answer_text, question.inference_type, question.pasted) == ("Lima", "spatial", False)
    expect(page.locator("#asked")).to_contain_text(f"Expression: {question.expression}")
    expect(page.locator("#question")).to_have_value("")
    assert marked(page) == ""

    compose(page, "Where did the engineer from Cork cut a ribbon?")
    page.click("#finish")
    page.get_by_role("button", name="Stay").click()
    submit(page)
    page.click("#finish")
    expect(page.locator(".pane.news h2")).to_contain_text("A second report")
    assert list(writer.tasks.order_by("pk").values_list("pair", "state")) == [
        (pair.pk, "done"),
        (second.pk, "leased"),
    ]


def test_the_desk_names_what_is_missing(open_page, pair, writer):
    page = open_desk(open_page, writer)
    page.click("#submit")
    says(page, "Type your question")
    page.fill("#question", cast.QUESTION)
    page.click("#submit")
    says(page, "Mark the answer")
    drag(page, "news", "Lima")
    click_on(page, "wiki", "Lantern")
    click_on(page, "wiki", "Prize")
    page.click("#submit")
    says(page, "from the Wikipedia passage as evidence")
    assert not Question.objects.exists()


def test_advice_is_shown_and_stored_but_never_blocks(open_page, pair, writer):
    page = open_desk(open_page, writer, permissions=["clipboard-write"])
    compose(page)
    expect(page.locator("#mirror .from-wiki").first).to_have_text("Lantern")
    page.fill("#question", "")
    page.evaluate("navigator.clipboard.writeText('🚀 Where was the ribbon cut on Monday?')")
    page.focus("#question")
    press(page, "Control+v")
    expect(page.locator("#advice [data-code=one_passage]")).to_be_visible()
    expect(page.locator("#mirror .from-news").first).to_have_text("ribbon")
    submit(page)
    question = Question.objects.get()
    assert "one_passage" in question.warnings and question.pasted


def test_with_coaching_off_no_check_is_asked_for(open_page, study, pair, writer):
    Study.objects.update(coaching=False)
    page = open_desk(open_page, writer)
    page.clock.install()
    asked = []
    page.on("request", lambda request: asked.append(request.url))
    compose(page, "Where was the ribbon cut?")
    page.clock.run_for(1000)
    submit(page)
    assert not [url for url in asked if "check" in url]
    expect(page.locator("#sources")).to_be_hidden()


def test_skipping_needs_a_reason_and_then_says_why_there_is_no_task(open_page, pair, writer):
    page = open_desk(open_page, writer)
    page.click("#skip")
    page.get_by_role("button", name="Skip it").click()
    page.get_by_label("nothing to do with the story").check()
    page.get_by_role("button", name="Skip it").click()
    expect(page.locator("#waiting")).to_contain_text("nothing left to write")
    assert writer.tasks.get().skip_reason == "unrelated"


def test_a_gate_leads_to_its_page(open_page, study, pair):
    newcomer = cast.make_member(study, "newcomer", "writer", qualified=False)
    page = open_page(newcomer, "/studies/pilot/write/")
    expect(page.get_by_role("link", name="Continue")).to_have_attribute("href", "/studies/pilot/consent/")


def test_a_paid_visit_shows_its_progress_and_ends_at_the_code(open_page, study, pair, writer):
    recruitment = Recruitment.objects.create(study=study, quota=2)
    writer.visit = Visit.objects.create(member=writer, recruitment=recruitment)
    writer.save()
    page = open_desk(open_page, writer)
    compose(page)
    submit(page)
    expect(page.locator("#visit")).to_contain_text("1 of 2")
    compose(page, "Where did the engineer from Cork cut a ribbon?")
    page.click("#submit")
    expect(page).to_have_url(re.compile("/visit/$"))
    expect(page.locator("main")).to_contain_text(recruitment.finished_code)


def test_the_lease_is_renewed_only_while_the_writer_works(open_page, pair, writer):
    page = open_desk(open_page, writer)
    page.clock.install()
    page.reload()
    expect(page.locator("#work")).to_be_visible()
    renewals = []
    page.on("request", lambda request: "renew" in request.url and renewals.append(request))
    before = writer.tasks.get().expires_at
    page.clock.run_for(95_000)
    press(page, "q")
    with page.expect_response("**/renew/"):
        page.clock.run_for(30_000)
    assert len(renewals) == 1
    assert writer.tasks.get().expires_at > before


def test_markup_and_script_addresses_stay_text(open_page, study, writer):
    pair = cast.make_pair(study, news_title="<img src=x>", entity="<i>A(da", mentions=["[", ""])
    pair.news.url, pair.wiki.url = "javascript:void(0)", "https://example.org/Ada"
    pair.news.save()
    pair.wiki.save()
    page = open_desk(open_page, writer)
    expect(page.locator(".pane.news h2")).to_contain_text("<img src=x>")
    expect(page.locator("#entity")).to_contain_text("<i>A(da")
    expect(page.locator(".pane a")).to_have_attribute("href", "https://example.org/Ada")


def test_an_owner_previews_a_draft_study_and_nothing_is_saved(open_page, study, pair, owner):
    cast.make_pair(study, news_title="A second report")
    Study.objects.update(state="draft")
    page = open_page(owner, "/studies/pilot/preview/")
    compose(page, "Where was the ribbon cut on Monday?")
    expect(page.locator("#advice [data-code=one_passage]")).to_be_visible()
    page.click("#submit")
    says(page, "saves nothing")
    assert not Task.objects.exists() and not Question.objects.exists()
    seen = Exposure.objects.filter(user_id=owner.user_id).values_list("document", flat=True)
    assert set(seen) == {pair.news.document, pair.wiki.document}
    page.get_by_role("link", name="Next pair").click()
    expect(page.locator(".pane.news h2")).to_contain_text("A second report")
