from world.prose import prose

GLOBALS = {"prose": prose}
