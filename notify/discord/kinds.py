from collections.abc import Iterable

from campaigns.log.kinds import Facts, InStory, Names


class DiscordConnected(Facts):
    kind = "campaign.discord"
    family = "Settings"
    while_archived = True
    in_story = InStory.SMALL_LINE  # The table must know where its words go.
    connected: bool

    def sentence(self, names: Names) -> str:
        return f"{'began' if self.connected else 'stopped'} posting rolls to Discord"

    def changes(self) -> Iterable[str]:
        return ["discord"]


class DiscordMirrored(Facts):
    kind = "campaign.mirror"
    family = "Settings"
    while_archived = True
    in_story = InStory.SMALL_LINE  # The table must know where its words go.
    mirrored: bool

    def sentence(self, names: Names) -> str:
        return f"{'began' if self.mirrored else 'stopped'} copying open posts to Discord"

    def changes(self) -> Iterable[str]:
        return ["discord"]
