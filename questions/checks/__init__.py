"""Advice on a question as it is typed. Plain Python: no Django, no model."""
