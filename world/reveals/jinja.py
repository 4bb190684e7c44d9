from world.reveals.knowing import known_secrets

GLOBALS = {"known_secrets": known_secrets}
