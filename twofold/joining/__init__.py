"""Following an invite: as a new guest, with an account, or as a guest who is getting back in."""
