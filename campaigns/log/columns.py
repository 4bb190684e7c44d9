"""What filters and search read, worked out from an entry alone."""

from campaigns.log.format import RawFacts
from common.text import fold, name_key


def columns(facts: RawFacts, words: RawFacts) -> dict[str, str]:
    return {
        "kind": facts["kind"],
        "audience": facts["audience"],
        "character": facts.get("character", ""),
        "rating": name_key(facts.get("rating", "")),
        "outcome": facts.get("outcome") or "",
        "search": search_text(facts, words),
    }


def search_text(facts: RawFacts, words: RawFacts) -> str:
    texts = [facts.get("character_name"), facts.get("rating"), facts.get("row_name")]
    texts += [text for name, text in words.items() if name != "salt"]
    return fold(" ".join(filter(None, texts)))
