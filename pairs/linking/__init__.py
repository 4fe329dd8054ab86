"""Finds the names in an article, links them to Wikipedia pages and ranks those as bridge entities."""
