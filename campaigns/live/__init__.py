"""Keeping open pages and scripts up to date: streams of entries, and the parts that they change."""
