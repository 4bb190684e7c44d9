from contextlib import ExitStack

import pytest

from tests.browser.conftest import browser, playwright  # noqa: F401
from tests.wanderer.walk import Walk


@pytest.fixture
def start_walk(browser, site, tmp_path):  # noqa: F811
    with ExitStack() as walks:
        yield lambda seed=0, **options: walks.enter_context(Walk(browser, site, seed, tmp_path, **options))
