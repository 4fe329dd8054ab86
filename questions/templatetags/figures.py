"""Charts and marked passages for admin pages."""

from collections.abc import Iterable
from typing import Any

from django import template
from django.utils.html import format_html, format_html_join
from django.utils.safestring import SafeString

from questions.dashboard.charts import Bar
from questions.marking import Mark, pieces
from questions.models import REASON_LABELS

register = template.Library()


@register.inclusion_tag("charts/bars.html")
def bar_chart(bars: Iterable[Bar], caption: str = "") -> dict[str, Any]:
    return {"bars": bars, "caption": caption}


@register.filter
def percent(share: float | None, digits: int = 0) -> str:
    return "–" if share is None else f"{share:.{digits}%}"


@register.simple_tag
def marked_text(text: str, marks: Iterable[Mark] = ()) -> SafeString:
    """Adds no character to the text, so that offsets in the page are offsets in the passage."""
    parts = (
        (format_html('<mark class="{}">{}</mark>', " ".join(kinds), piece) if kinds else piece,)
        for piece, kinds in pieces(text, marks)
    )
    return format_html('<div class="passage-text">{}</div>', format_html_join("", "{}", parts))


@register.filter
def duration(seconds: float | None) -> str:
    if seconds is None:
        return "–"
    minutes, rest = divmod(round(seconds), 60)
    return f"{minutes} min {rest} s" if minutes else f"{rest} s"


@register.filter
def reason_label(code: str) -> str:
    return REASON_LABELS.get(code, code)
