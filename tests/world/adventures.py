"""Generated adventures, with the headings, links, tables and secrets of real ones."""

import random
from itertools import accumulate

_SOUNDS = [
    start + end
    for start in ["b", "d", "f", "g", "h", "k", "l", "m", "n", "p", "r", "s", "t", "th", "v", "w"]
    for end in ["a", "e", "i", "o", "u", "ar", "en"]
]
_luck = random.Random(0)
WORDS = ["".join(_luck.choices(_SOUNDS, k=_luck.randint(1, 3))) for _ in range(20_000)]
_HOW_OFTEN = list(accumulate(1 / rank for rank in range(1, len(WORDS) + 1)))


def adventure(length, seed=1, titles=("Mill", "Quay", "Nowhere")):
    """About `length` characters, in chapters of rooms. Every room has a heading called Loot."""
    luck = random.Random(seed)

    def words(count):
        return " ".join(luck.choices(WORDS, cum_weights=_HOW_OFTEN, k=count))

    def paragraph():
        return f"{words(25)} [[{luck.choice(titles)}]], **{words(2)}** “{words(20)}” — {words(15)}."

    blocks = []
    size = room = 0
    while size < length:
        room += 1
        new = [f"# Chapter {room // 12 + 1}"] if room % 12 == 1 else []
        new += [f"## Room {room}", paragraph(), f"> [!quote] Read aloud\n> {words(40)}", paragraph()]
        if room % 2:
            new.append(f"> [!secret]\n> hush{room} {paragraph()}")
        if room % 5 == 0:
            new.append(
                "| d6 | Found |\n|---|---|\n" + "\n".join(f"| {n} | {words(8)} |" for n in range(1, 7))
            )
        aside = f" %%hush {words(4)}%%" * (room % 4 == 0)
        new += ["### Loot", f"- coin{room}x =={words(2)}== [[{luck.choice(titles)}]]{aside}\n- {words(9)}"]
        blocks += new
        size += sum(len(block) + 2 for block in new)
    return "\n\n".join(blocks)
