"""Campaigns, seats, invites, game sessions, notes and the log."""
