import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from common.spreadsheet import cell_text, text_cell


@pytest.mark.parametrize(
    "text", ["=1+1", " =A1", "+x", "-x", "@x", "\tx", "7/9", "March 3", "3 A", "007", "1e5", "TRUE", "'=x"]
)
def test_what_a_spreadsheet_would_change_is_guarded(text):
    assert text_cell(text) == f"'{text}"


@pytest.mark.parametrize("text", ["", "Wren", "'Tis", "May", "d8+d10", "3+h B >= 5 B", "6 C", "7 of 9"])
def test_other_text_is_left_alone(text):
    assert text_cell(text) == cell_text(text) == text


@settings(derandomize=True, database=None, deadline=None)
@given(st.text("'=- 1/aA\t", max_size=6))
def test_the_guard_comes_off_exactly(text):
    assert cell_text(text_cell(text)) == text
