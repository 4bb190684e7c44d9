"""Finding aids are stored, so a declaration that changes them needs a migration that fills them again."""

from campaigns.log.columns import finding_aids
from campaigns.log.kinds import KINDS
from tests.frozen.releases import EARLIER, thaw
from tests.process import manage
from twofold.backups import files


def test_the_newest_release_upgrades_to_what_the_declarations_give(tmp_path):
    data = tmp_path / "data"
    for command in (("restore", thaw(EARLIER[-1] / "site.sqlite3.xz", tmp_path)), ("migrate",)):
        done = manage(data, *command)
        assert done.returncode == 0, done.stderr
    [database] = data.glob("*.sqlite3")
    with files.opened(database) as file:
        rows = file.execute(
            "SELECT kind, facts_text, shown, others, task_from FROM campaigns_entry"
        ).fetchall()
    assert rows
    for kind, facts_text, *stored in rows:
        facts = KINDS[kind].model_validate_json(facts_text)
        # The site was frozen shortly before that release began to put mentions in `others`.
        if not getattr(facts, "mentions", None):
            assert list(finding_aids(facts)) == stored
