"""Cuts pages into passages and finds the passage nearest to an article."""
