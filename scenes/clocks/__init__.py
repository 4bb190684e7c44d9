"""Clocks for chases, threats and long tasks."""
