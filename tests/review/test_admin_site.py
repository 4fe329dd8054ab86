from django.contrib import admin
from django.contrib.auth.models import Group

from studies.lifecycle import open_study
from tests.review.scenes import page_url, signed_in


def test_a_stranger_is_sent_to_the_sign_in_page(client, study):
    dashboard = page_url(study, "dashboard")
    assert client.get(dashboard, follow=True).redirect_chain[-1][0] == f"/sign-in/?next={dashboard}"


def test_a_writer_is_told_why_the_admin_is_closed_to_them(writer):
    reply = signed_in(writer).get("/admin/", follow=True)
    assert reply.status_code == 403
    assert "owners and reviewers" in reply.text


def test_the_index_leads_with_ones_own_studies(owner):
    open_study("elsewhere")
    text = signed_in(owner).get("/admin/").text
    assert page_url(owner.study, "dashboard") in text
    assert "New study" in text
    assert "elsewhere" not in text


def test_a_reviewer_is_shown_only_the_tabs_that_they_may_open(study, owner, reviewer):
    for member, sees_export in ((owner, True), (reviewer, False)):
        text = signed_in(member).get(page_url(study, "review")).text
        assert page_url(study, "dashboard") in text
        assert (page_url(study, "build") in text) == sees_export


def test_an_apps_own_index_leads_to_the_studies(reviewer):
    assert signed_in(reviewer).get("/admin/questions/").url == "/admin/"


def test_groups_are_not_offered():
    assert not admin.site.is_registered(Group)
