from world.prose import cover_of, prose

GLOBALS = {"cover_of": cover_of, "prose": prose}
