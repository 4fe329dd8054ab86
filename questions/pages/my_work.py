"""A member's own progress. Of validation it gives a count alone: anything more could tell a control."""

from django.core.paginator import Paginator
from django.db.models import Case, Count, Q, When
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from questions.models import Question, Validation
from questions.pages.feedback import feedback_on
from studies.gates import check_gates
from studies.models import Member
from studies.pages.base import member_page

PAGE_SIZE = 25
_STATUS = Question.Status
# Validation and review are one wait to a writer.
_GROUPS = {
    "written": Q(),
    "accepted": Q(status=_STATUS.ACCEPTED),
    "waiting": Q(status__in=[_STATUS.SUBMITTED, _STATUS.IN_REVIEW]),
    "returned": Q(status=_STATUS.RETURNED),
    "rejected": Q(status=_STATUS.REJECTED),
}
_RETURNED_FIRST = Case(When(status=_STATUS.RETURNED, then=0), default=1)


@member_page()
def my_work(request: HttpRequest, member: Member) -> HttpResponse:
    own = member.questions.exclude(status=_STATUS.CONTROL)
    show = request.GET.get("show", "")
    show = show if show in _GROUPS else "written"
    listed = own.filter(_GROUPS[show]).order_by(_RETURNED_FIRST, "-pk").prefetch_related("decisions")
    page = Paginator(listed, PAGE_SIZE).get_page(request.GET.get("page"))
    # A role that is still to be learnt must not hide the work of the other.
    gates = [check_gates(member, role) for role in member.working_roles()]
    context = {
        "member": member,
        "study": member.study,
        "gate": gates[0] if gates and all(gates) else None,
        "counts": own.aggregate(**{name: Count("pk", filter=group) for name, group in _GROUPS.items()}),
        "validated": member.validations.filter(stage=Validation.Stage.DONE).count(),
        "show": show,
        "page": page,
        "rows": [(question, feedback_on(question)) for question in page],
    }
    return render(request, "desk/my_work.html", context)
