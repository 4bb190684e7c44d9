import pytest

from tests.verify.playing import keep_house, play


@pytest.fixture
def seqs(table):
    seqs = play(table)
    keep_house(table)
    return seqs
