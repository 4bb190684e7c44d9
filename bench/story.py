"""The seeded campaign with more story: a third of it is posts, among scenes, handouts and stars."""

from bench.campaign import SESSION, Game
from scenes.services import scenes
from story import services as posts
from story.kinds import Posted
from story.stars.kinds import Starred
from world.services import add_note


class StoryGame(Game):
    def __init__(self, seed: int) -> None:
        super().__init__(seed)
        self.turns = 0

    def turn(self) -> None:
        luck = self.luck
        pen, character, _ = luck.choice(self.cast)
        self.turns += 1
        draw = luck.random()
        text = f"“We must {self.task()},” I say, and *{self.task()}*. Nobody moves, so I {self.task()} alone."
        if self.turns % (SESSION // 3) == 1:
            party = [each for _, each, _ in self.cast]
            scene = scenes.prepare_scene(self.gm, title=self.task().capitalize(), words=text, joining=party)
            scenes.start_scene(self.gm, scene=scene.key)
        elif self.turns % SESSION == 2:
            add_note(
                self.gm, title=f"Clue {self.turns}", body=f"{text}\n\n- [ ] {self.task()}", audience="table"
            )
        elif draw < 0.02:
            posts.post(pen, text=f"{text} [[Clue 2]] [[/r Stealth]]", character=character.key)
        elif draw < 0.33:
            said = pen.append(Posted(**character.named), words={"text": text})
            if draw < 0.04:
                self.gm.append(Starred(entry=said.seq))
        else:
            super().turn()
