"""The entries about what happens at the table, apart from rolls."""

from campaigns.log.kinds import Facts, Names
from common.text import LINE


class Said(Facts):
    kind = "say"
    family = "Things said"
    look = "say"
    words = {"text": LINE}

    def sentence(self, names: Names) -> str:
        return "said"
