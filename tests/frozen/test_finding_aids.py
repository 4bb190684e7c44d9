"""Finding aids are stored, so a declaration that changes them needs a migration that fills them again."""

from campaigns.log.columns import finding_aids
from campaigns.log.kinds import KINDS
from tests.frozen.releases import each_release, thaw
from tests.process import manage
from twofold.backups import files


@each_release
def test_an_upgraded_site_holds_what_the_declarations_give(release, tmp_path):
    manage(tmp_path, "restore", thaw(release / "site.sqlite3.xz", tmp_path)).check_returncode()
    manage(tmp_path, "migrate").check_returncode()
    with files.opened(tmp_path / "twofold.sqlite3") as file:
        rows = file.execute(
            "SELECT kind, facts_text, shown, others, task_from FROM campaigns_entry"
        ).fetchall()
    assert rows
    for kind, facts_text, shown, others, parent in rows:
        facts = KINDS[kind].model_validate_json(facts_text)
        aids = finding_aids(facts)
        assert (shown, parent) == (aids.shown, aids.parent)
        # A whisper adds its audience. The 2.0 site was frozen shortly before mentions were added.
        assert others.startswith(aids.others) or (release.name == "2.0" and facts.mentions)
