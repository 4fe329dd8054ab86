"""Models for pay."""
