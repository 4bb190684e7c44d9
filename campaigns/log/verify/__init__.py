"""Rechecking a log. It needs no Django, so a download can be checked with no database."""
