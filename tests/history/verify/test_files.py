"""`twofold verify`, on honest, re-saved, tampered and hostile files."""

import json
import random
import subprocess
import sys

import pytest

from campaigns.log import verify_file
from campaigns.log.verify.lines import MAX_LINE
from tests.history.verify.playing import download, edit, fingerprint_of, keep_house, parse, rebuild, unparse
from tests.process import ROOT


def facts(lines, seq):
    return json.loads(lines[seq - 1]["facts"])


def test_an_honest_log_is_sound_and_counted(table, seqs, command):
    keep_house(table)
    status, said = command(download(table.gm))
    assert status == 0
    for part in (f"{table.campaign.seq - 4} checked", "0 sealed", "2 struck", "2 entered by hand"):
        assert f" {part}" in said
    assert fingerprint_of(table.campaign) in said


def test_the_command_loads_no_django(table, seqs, tmp_path):
    (path := tmp_path / "log.jsonl").write_bytes(download(table.player))
    script = "import sys; sys.modules['django'] = None; from twofold.cli import main; main()"
    kept = f"--fingerprint={fingerprint_of(table.campaign)}"
    done = subprocess.run([sys.executable, "-c", script, "verify", path, kept], cwd=ROOT, capture_output=True)
    assert done.returncode == 0
    assert b"still contains" in done.stdout


def test_a_file_saved_again_is_still_sound(table, seqs, command, monkeypatch):
    monkeypatch.setattr(verify_file, "_STRIDE", 3)
    data = download(table.gm)
    for saved in (
        b"\xef\xbb\xbf" + data,
        data.replace(b"\n", b"\r\n"),
        data + b"\r\n\n",
        data.replace(b"\n", b"\n\n"),
        data.rstrip(),
        unparse(parse(data)),
    ):
        assert command(saved)[0] == 0


def test_any_other_file_gets_its_cause(table, seqs, command, tmp_path, capsys):
    data = download(table.gm)
    for other, cause in (
        (b"", "the log is empty"),
        (data[:-30], "cut off"),
        (data.decode().encode("utf-16"), "UTF-16"),
        (data.decode().encode("cp1252"), "another encoding"),
        (b"seq,time\n1,2\n", "not a CSV"),
        (table.gm.get("export_campaign").getvalue(), "zip file"),
        (b'{"name": "Wren"}\n', "not an entry"),
        (b"[" * 100_000, "not JSON"),
        (b"x" * (MAX_LINE + 1), "longer than 5 MB"),
        (data.replace(b'{\\"v\\":1', b'{\\"v\\":2'), "newer Twofold"),
    ):
        status, said = command(other)
        assert status == 1
        assert cause in said
    assert verify_file.main([str(tmp_path / "absent")]) == 1
    assert "No such file" in capsys.readouterr().err


def test_each_plain_tampering_names_its_entry(lines, seqs, command):
    roll = seqs["roll"]
    said = seqs["said"]

    def swap(lines):
        lines[roll - 1], lines[roll] = lines[roll], lines[roll - 1]

    def blank(lines):
        lines[roll - 1].update(facts=None, words=None)

    for tamper, seq, problem in (
        (lambda lines: edit(lines, roll, faces=[9, 9]), roll, "has been changed: its facts"),
        (lambda lines: edit(lines, said, "words", text="Ill met"), said, "has been changed: its words"),
        (lambda lines: lines.pop(roll - 1), roll, "is missing"),
        (lambda lines: lines.pop(0), 1, "is missing"),
        (lambda lines: lines.insert(roll, lines[roll - 1]), roll + 1, "is missing or out of order"),
        (swap, roll, "is missing or out of order"),
        (blank, roll, "was open to the whole table"),
        (lambda lines: (blank(lines), edit(lines, roll, "header", open=False)), roll, "is not the entry"),
        (lambda lines: lines[said - 1].update(words=None), said, "has lost its words"),
        (lambda lines: lines[seqs["blind"] - 1].update(facts=None), seqs["blind"], "has its words, but"),
        (lambda lines: edit(lines, roll, "header", seat="0" * 12), roll, "is not the entry"),
    ):
        copy = [dict(line) for line in lines]
        tamper(copy)
        status, printed = command(copy)
        assert status == 1
        assert f"Entry #{seq} {problem}" in printed


def test_a_rebuilt_chain_must_still_obey_the_rules(lines, seqs, command):
    coins, contest, order = (facts(lines, seqs[name]) for name in ("coins", "contest", "order"))
    first, second = contest["sides"]
    turned = [1 - contest["faces"][0], *contest["faces"][1:]]
    other_coins = {"faces": turned, "total": contest["total"] + turned[0] - contest["faces"][0]}
    for name, changes, problem in (
        ("roll", {"faces": [1, 1], "outcome": "critical"}, "its “outcome” is wrong"),
        ("roll", {"faces": [9, 9], "outcome": "critical"}, "A d8 cannot show 9"),
        ("roll", {"faces": [True, 1.0], "outcome": "fumble"}, "its “faces” is wrong"),
        ("roll", {"roll": "d8+d20 vs 2"}, "the rules do not allow"),
        ("roll", {"roll": "x\x1b[2J"}, "“x[2J” is not a score"),
        ("roll", {"audience": "gm"}, "differ on whether the whole table"),
        ("roll", {"faces": ...}, "not in the log’s format"),
        ("plain", {"total": 99}, "its “total” is wrong"),
        ("coins", {"total": coins["total"] + 1}, "its “total” is wrong"),
        ("coins", {"opponent": coins["opponent"] | {"total": 0}}, "its “opponent” is wrong"),
        ("rejudge", {"roll": "d12+d12 vs 4"}, "does not have that roll’s dice"),
        ("rejudge", {"target": seqs["said"] + 1}, "does not come before it"),
        ("rejudge", {"target": seqs["plain"]}, "does not have that roll’s dice"),
        ("contest", other_coins, "judges other coins"),
        ("contest", {"sides": [first | {"character_name": "Odo"}, second]}, "differently from how"),
        ("contest", {"by_hand": True}, "entered by hand"),
        ("order", {"order": [side | {"total": 50} for side in order["order"]]}, "differently from how"),
        ("order", {"order": [side | {"place": 2} for side in order["order"]]}, "wrong order"),
        ("said", {"kind": "void", "target": 1}, "not a roll"),
        ("said", {"kind": "reveal", "target": 1}, "never hidden"),
        ("said", {"kind": "campaign.import", "entries": 1}, "miscounts"),
    ):
        copy = [dict(line) for line in lines]
        edit(copy, seqs[name], **changes)
        rebuild(copy)
        status, said = command(copy)
        assert status == 1 and f"Entry #{seqs[name]} " in said and problem in said, changes


def test_a_rejudging_cannot_change_the_faces(lines, seqs, command):
    edit(lines, seqs["rejudged"], faces=[1, 1], outcome="fumble")
    edit(lines, seqs["rejudge"], faces=[6, 12], outcome="critical")
    rebuild(lines)
    assert f"Entry #{seqs['rejudge']} re-judges #{seqs['rejudged']}, but" in command(lines)[1]


def test_time_cannot_run_backward(lines, seqs, command):
    edit(lines, 3, "header", at="2001-01-01T00:00:00.000Z")
    rebuild(lines)
    assert "Entry #3 is dated before" in command(lines)[1]


def test_only_a_fingerprint_catches_a_cut_or_a_rebuild(table, lines, seqs, command):
    kept = ("--fingerprint", fingerprint_of(table.campaign))
    assert command(lines[:-1])[0] == 0
    status, said = command(lines[:-1], *kept)
    assert status == 1
    assert "cut off" in said
    edit(lines, seqs["roll"], faces=[8, 10], outcome="critical", rating="Luck")
    rebuild(lines)
    assert command(lines)[0] == 0
    status, said = command(lines, *kept)
    assert status == 1
    assert "rewritten" in said


def test_sealing_a_revealed_roll_again_is_reported(lines, seqs, command):
    lines[seqs["revealed"] - 1].update(facts=None, words=None)
    assert "1 revealed roll stayed sealed" in command(lines)[1]


@pytest.mark.parametrize(
    "around", ["{}", "`{}`.", "**{}**,", "(“{}”)", "_{}_", "Mara, 21:40: fingerprint {}!"]
)
def test_a_fingerprint_may_come_with_chat_around_it(table, command, around):
    kept = fingerprint_of(table.campaign)
    table.player.type("2d8 vs 1")
    status, said = command(download(table.gm), "--fingerprint", around.format(kept.upper()))
    assert status == 0
    assert f"still contains {kept}" in said


def test_a_bad_fingerprint_gets_its_cause(table, command):
    for pasted, cause in (
        ("", "not a fingerprint"),
        ("0:" + "0" * 20, "not a fingerprint"),
        ("9" * 5000 + ":" + "a" * 20, "not a fingerprint"),
        ("3:abcdef1234", "has 10 characters"),
        (f"1:{'a' * 20} 2:{'b' * 20}", "one at a time"),
    ):
        status, said = command(download(table.gm), "--fingerprint", pasted)
        assert status == 1
        assert cause in said


def test_no_value_in_any_fact_crashes_it(lines, seqs, command):
    luck = random.Random(4)
    odd = [..., None, True, -1, 10**30, 1.5, "", "Z", "\0", [], [[]], [{}], {}, {"a": 1}]
    refused = 0
    for _ in range(200):
        copy = [dict(line) for line in lines]
        seq = luck.randrange(1, len(lines)) + 1
        edit(copy, seq, **{luck.choice(list(facts(copy, seq))): luck.choice(odd)})
        rebuild(copy)
        refused += command(copy)[0]
    assert 30 < refused < 200
