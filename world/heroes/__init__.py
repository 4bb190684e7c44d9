"""Ready-made characters, which a GM writes as notes and players take."""
