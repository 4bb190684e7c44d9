"""Which Twofold this is."""

VERSION = "1.0.0"
