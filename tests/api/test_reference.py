import re

import pytest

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
