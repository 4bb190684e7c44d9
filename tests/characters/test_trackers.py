import pytest

from characters.models import Row
from common.errors import Refused
from common.text import whole_number


@pytest.fixture(params=["sheet", "editor"])
def type_in(request, table):
    """Types into Health, which is 17 of 20."""
    health = table.wren.rows.filter(name="Health")
    health.update(value="17", maximum="20")

    def send(typed, was="17"):
        if request.param == "sheet":
            reply = table.player.post("adjust_tracker", table.wren, health.get(), change=typed, was=was)
        else:
            reply = table.player.post(
                "edit_row", table.wren, health.get(), field="value", value=typed, was=was
            )
        return reply.status_code, int(health.get().value)

    return send


@pytest.mark.parametrize(
    ("typed", "value"),
    [
        ("-5", 12),
        ("+2", 19),
        ("17-4", 13),
        ("10 + 3 − 1", 12),
        ("=-5", -5),
        ("= -5", -5),
        ("8", 8),
        ("+9", 20),
        ("25", 20),
        ("－５", 12),
        ("-1,200", -1183),
        ("25/30", 25),
    ],
)
def test_a_typed_change(type_in, typed, value):
    assert type_in(typed) == (204, value)


@pytest.mark.parametrize("typed", ["", "-", "=", "17-", "--5", "1,2", "2.5", "five", "9" * 12])
def test_nonsense_changes_nothing(type_in, typed):
    assert type_in(typed) == (422, 17)


def test_changes_add_to_someone_elses_but_setting_conflicts(type_in):
    assert type_in("19-4", was="19") == (204, 13)
    assert type_in("-1", was="19") == (204, 12)
    assert type_in("5", was="19") == (409, 12)


@pytest.mark.parametrize("typed", ["1,200", "1 200", "1\u202f200", "１２００", "１，２００"])
def test_a_number_is_read_as_people_write_it(typed):
    assert whole_number(typed, field="value", low=0, high=9999) == 1200


@pytest.mark.parametrize("typed", ["1,2", "12,00", "0,200", "2²", "1_200"])
def test_a_doubtful_number_is_refused(typed):
    with pytest.raises(Refused):
        whole_number(typed, field="value", low=0, high=9999)


def test_a_tracker_with_no_value_starts_at_zero(table):
    assert (
        table.player.post("add_row", table.wren, kind="tracker", name="Silver", value="").status_code == 204
    )
    table.gm.post("edit_template", field="trackers", value="Favours, Health 5/5")
    table.player.post("new_character", name="Lark")
    rows = Row.objects.filter(name__in=["Silver", "Favours"])
    assert [row.value for row in rows] == ["0", "0"]
