"""The files of a release that describe it, in plain Python."""
