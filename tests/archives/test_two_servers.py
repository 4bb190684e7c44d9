import re

import httpx
from django.urls import reverse

from tests.archives.zips import exported
from tests.factories import PASSWORD
from tests.process import Served, manage
from tests.verify.playing import fingerprint_of, parse


def test_a_campaign_moves_to_another_data_folder_and_verifies(table, seqs, tmp_path):
    archive, kept = exported(table.gm), fingerprint_of(table.campaign)
    with (
        Served(tmp_path / "new") as server,
        httpx.Client(base_url=server.url, trust_env=False, timeout=60) as mara,
    ):

        def submit(path, data=None, **files):
            token = re.search(r'name="csrfmiddlewaretoken" value="(\w+)"', mara.get(path).text)[1]
            reply = mara.post(path, data={"csrfmiddlewaretoken": token, **(data or {})}, files=files or None)
            assert reply.status_code == 302, reply.text
            return reply.headers["Location"]

        submit(reverse("sign_up"), {"username": "Mara", "password": PASSWORD})
        key = submit(reverse("import_campaign"), archive=("campaign.zip", archive)).split("/")[2]
        assert "Wren Ashdown" in mara.get(reverse("party", args=[key])).text
        found = parse(mara.get(reverse("verify_run", args=[key]), params={"fingerprint": kept}).content)[-1]
        assert found["sound"] and "imported from a file" in found["html"]
        (log := tmp_path / "log.jsonl").write_bytes(mara.get(reverse("log_jsonl", args=[key])).content)

    checked = manage(tmp_path / "none", "verify", log, "--fingerprint", kept)
    assert checked.returncode == 0 and f"still contains {kept}" in checked.stdout
    assert not (tmp_path / "none").exists()
