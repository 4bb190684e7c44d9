"""Which Twofold this is."""

VERSION = "3.0.0"
