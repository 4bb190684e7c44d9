import re
import subprocess
import sys

import pytest

from tests.process import ROOT, environment

pytestmark = pytest.mark.django_db


def test_the_page_shows_every_route_and_names_no_other_host(client):
    page, schema = client.get("/api/", follow=True).text, client.get("/api/openapi.json").json()
    assert len(schema["paths"]) > 10
    for path in schema["paths"]:
        assert f" {path}</code>" in page
    assert not re.search(r'(src|href)="(https?:)?//', page)
    for name in re.findall(r'href="#(\w+)"', page):
        assert f'id="{name}"' in page


def test_every_reference_in_the_schema_leads_somewhere(client):
    response = client.get("/api/openapi.json")
    named = set(re.findall(r'"#/components/schemas/(\w+)"', response.text))
    assert named == set(response.json()["components"]["schemas"])


def test_a_site_that_never_uses_them_loads_no_large_libraries(tmp_path):
    script = (
        "import sys, django; django.setup(); import twofold.urls, twofold.discord.reader;"
        "print([name for name in ('pydantic', 'httpx', 'PIL') if name in sys.modules])"
    )
    env = environment(tmp_path, {"DJANGO_SETTINGS_MODULE": "twofold.settings"})
    assert subprocess.check_output([sys.executable, "-c", script], cwd=ROOT, env=env, text=True) == "[]\n"
