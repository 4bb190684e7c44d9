import pytest

from tests.api.conftest import Caller
from world import services


class Scribe(Caller):
    def patch(self, note, /, **body):
        return self.client.patch(self.url(f"notes/{note.key}"), body, content_type="application/json")

    def note(self, note):
        return self.get(f"notes/{note.key}").json()


@pytest.fixture
def api():
    return Scribe


@pytest.fixture
def write(table):
    def add(title, body="", audience="table", by=table.gm, **more):
        return by.do(services.add_note, title=title, body=body, audience=audience, **more)

    return add
