import pytest

from tests.cast import Table
from tests.live.wire import Wire


@pytest.fixture
def table(real_db):
    return Table()


@pytest.fixture
def wire(site):
    return lambda member: Wire(member, site.port)
