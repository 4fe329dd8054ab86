"""Arriving from Prolific, consenting, and leaving with a code."""

from urllib.parse import urlencode

from django.conf import settings
from django.contrib import messages
from django.contrib.auth import login
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.module_loading import import_string
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_GET

from questions.pay import visits
from studies import rates
from studies.addresses import public_url
from studies.consent import answer_consent
from studies.errors import Conflict, Forbidden, Refused
from studies.gates import work_url
from studies.models import Member, Recruitment, StudyText, User, Visit
from studies.pages.base import form_page, member_page, viewer_of
from studies.prolific.admitting import admit
from studies.prolific.arrivals import Arrival, read_arrival
from studies.texts import current_text, render_markdown

# On unsigned links the login is all that proves who a returning participant is.
_PARTICIPANT_LOGIN_SECONDS = 180 * 24 * 3600
# Of the default consent text. A text without it gets a fixed sentence on the signals.
_DISCLOSURE = (
    "Whether you **pasted** a question, how **fast** you worked, and whether your questions **repeat"
)


def _code_page(request: HttpRequest, visit: Visit) -> HttpResponse:
    back = f"{settings.PROLIFIC_RETURN_URL}?{urlencode({'cc': visit.code})}"
    context = {"visit": visit, "message": visits.MESSAGES[visit.outcome], "back": back}
    return render(request, "pay/code.html", context)


def _resume(request: HttpRequest, visit: Visit) -> HttpResponse:
    if visit.outcome:
        return _code_page(request, visit)
    visits.enter_visit(visit)
    return redirect(work_url(visit.member))


def _own_visit(request: HttpRequest, recruitment: Recruitment, viewer: User) -> Visit | None:
    """A visit that the login alone proves, so that an expired link in the history still works."""
    if "PROLIFIC_PID" not in request.GET:
        return None
    arrival = read_arrival(request.GET)
    mine = recruitment.visits.filter(
        member__user=viewer, member__user__participant__prolific_id=arrival.person
    )
    return mine.filter(submission=arrival.submission).first()


def _signed_arrival(request: HttpRequest) -> Arrival:
    # Loaded by name, as the cryptography library would cost every web process 9 MB.
    verify = import_string("studies.prolific.signatures.verify_arrival")
    return verify(request.GET, public_url(request, request.path))


@never_cache
@require_GET
def arrive(request: HttpRequest, secret: str) -> HttpResponse:
    rates.JOINS.count(rates.address_of(request))
    recruitment, viewer = get_object_or_404(Recruitment, secret=secret), viewer_of(request)
    if viewer and not viewer.is_participant:
        raise Forbidden(f"You are signed in as {viewer}. To take part, open this link in a private window.")
    if viewer and (own := _own_visit(request, recruitment, viewer)):
        return _resume(request, own)
    arrival = _signed_arrival(request) if recruitment.signed else read_arrival(request.GET)
    with transaction.atomic():
        visit, is_new = admit(recruitment, arrival, viewer)
        if is_new:
            visits.begin_visit(visit, recruitment)
    login(request, visit.member.user)
    request.session.set_expiry(_PARTICIPANT_LOGIN_SECONDS)
    return _resume(request, visit)


@member_page()
def visit_page(request: HttpRequest, member: Member) -> HttpResponse:
    visit = member.visit
    if visit is None or visit.recruitment is None:
        return redirect("my-work", member.study.slug)
    address = visits.next_address(member, visit.recruitment)
    return redirect(address) if address else _code_page(request, visit)


def _answer(request: HttpRequest, member: Member) -> HttpResponse:
    answer, version = request.POST.get("answer"), request.POST.get("version", "")
    if answer not in ("yes", "no"):
        raise Refused("Say whether you consent, with one of the two buttons.")
    try:
        answer_consent(member, version, given=answer == "yes")
    except Conflict as changed:
        messages.warning(request, str(changed))
        return redirect("consent", member.study.slug)
    if answer == "no" and member.visit:
        visits.end_visit(member.visit, Visit.Outcome.NO_CONSENT)
    elif answer == "no":
        visits.release_tasks(member)
        messages.info(request, "You have not consented, so you will get no tasks. You can change your mind.")
        return redirect("home")
    return redirect(work_url(member))


@member_page()
@form_page
def consent(request: HttpRequest, member: Member) -> HttpResponse:
    if request.method == "POST":
        return _answer(request, member)
    text = current_text(member.study, StudyText.Kind.CONSENT)
    context = {
        "study": member.study,
        "text": text,
        "body": render_markdown(text.body),
        "discloses": _DISCLOSURE in text.body,
        "given": member.consent_version >= text.version,
        "changed": 0 < member.consent_version < text.version,
        "recruitment": member.visit and member.visit.recruitment,
    }
    return render(request, "pay/consent.html", context)
