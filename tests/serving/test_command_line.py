import socket
import sys

import pytest
from django.core.exceptions import ImproperlyConfigured

from common.release import VERSION
from tests.process import free_port, manage
from twofold.serving import environment


def assert_one_sentence(result, naming):
    assert (result.returncode, result.stdout) == (1, "")
    assert len(result.stderr.splitlines()) == 1
    assert naming in result.stderr
    assert "hunter2" not in result.stderr


@pytest.mark.parametrize(
    ("name", "value"),
    [
        ("TWOFOLD_URL", "example.org"),
        ("TWOFOLD_SIGNUP", "yes"),
        ("TWOFOLD_ROLLS_PER_MINUTE", "-1"),
        ("TWOFOLD_PROXIES", "*"),
        ("DATABASE_URL", "mysql://me:hunter2@127.0.0.1/twofold"),
        ("DATABASE_URL", "postgres://me:hunter2@127.0.0.1:port/twofold"),
    ],
)
def test_a_bad_setting_gets_one_sentence_and_makes_no_folder(tmp_path, name, value):
    assert_one_sentence(manage(tmp_path / "data", "serve", env={name: value}), name)
    assert not (tmp_path / "data").exists()


@pytest.mark.parametrize(
    ("options", "naming"),
    [
        (["--workers", 2], "DATABASE_URL"),
        (["--port", 70_000], "65535"),
        (["--lan", "--host", "127.0.0.1", "--port", 0], "Phones cannot reach"),
    ],
)
def test_bad_options_get_one_sentence(tmp_path, options, naming):
    assert_one_sentence(manage(tmp_path, "serve", *options), naming)


@pytest.mark.parametrize("command", ["serve", "runserver"])
def test_a_taken_port_gets_one_sentence(tmp_path, command):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert_one_sentence(manage(tmp_path, command, "--port", taken.getsockname()[1]), "already in use")


def test_an_unwritable_folder_gets_one_sentence(tmp_path):
    (tmp_path / "file").touch()
    assert_one_sentence(manage(tmp_path / "file" / "data", "serve"), "Cannot write to the data folder")


def test_a_database_that_is_away_gets_one_sentence(tmp_path):
    env = {"DATABASE_URL": f"postgres://me:hunter2@127.0.0.1:{free_port()}/twofold"}
    assert_one_sentence(manage(tmp_path, "serve", "--port", 0, env=env), "The database cannot be used")


def test_a_missing_driver_is_named(monkeypatch):
    monkeypatch.setenv("DATABASE_URL", "postgres://127.0.0.1/twofold")
    monkeypatch.setitem(sys.modules, "psycopg", None)
    with pytest.raises(ImproperlyConfigured, match="pip install"):
        environment.postgresql()


@pytest.mark.parametrize(
    ("url", "address"),
    [
        ("HTTPS://Dice.Example.org:443", ("https://dice.example.org", "dice.example.org", "")),
        ("http://[::1]:8080/games/RPG/", ("http://[::1]:8080", "[::1]", "/games/RPG")),
        ("https://würfel.example/", ("https://xn--wrfel-kva.example", "xn--wrfel-kva.example", "")),
    ],
)
def test_the_public_address_is_read_as_a_browser_would(monkeypatch, url, address):
    monkeypatch.setenv("TWOFOLD_URL", url)
    assert environment.public_address() == address


@pytest.mark.parametrize(
    "url", ["ftp://a.example", "https://*", "https://a:99999", "https://a/../", "http://a..b"]
)
def test_other_addresses_are_refused(monkeypatch, url):
    monkeypatch.setenv("TWOFOLD_URL", url)
    with pytest.raises(ImproperlyConfigured):
        environment.public_address()


def test_help_and_verify_make_no_data_folder(tmp_path):
    (log := tmp_path / "log.jsonl").write_text("not a log\n")
    assert manage(tmp_path / "data", "--version").stdout == f"{VERSION}\n"
    assert "reset-password NAME" in manage(tmp_path / "data", "--help").stdout
    unsound = manage(tmp_path / "data", "verify", log, env={"DATABASE_URL": "never read"})
    assert unsound.returncode == 1
    assert not {"Traceback", "DATABASE_URL"} & {*unsound.stderr.split()}
    assert not (tmp_path / "data").exists()


def test_accounts_can_be_made_before_the_site_is_ever_served_and_its_files_are_private(tmp_path):
    (data := tmp_path / "data").mkdir(mode=0o755)
    assert "/link/" in manage(data, "adduser", "Mara").stdout
    key = (data / "secret-key").read_text()
    assert "/link/" in manage(data, "reset-password", "mara").stdout
    assert (data / "secret-key").read_text() == key
    assert {each.stat().st_mode & 0o777 for each in data.iterdir()} == {0o600}
    assert data.stat().st_mode & 0o777 == 0o700


def test_the_deployment_check_is_clean_behind_https(tmp_path):
    env = {"TWOFOLD_URL": "https://example.org/rpg/"}
    result = manage(tmp_path, "check", "--deploy", "--fail-level", "WARNING", env=env)
    assert (result.returncode, result.stderr) == (0, "")
