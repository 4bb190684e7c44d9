import shutil
import sqlite3
import subprocess
import sys
import time
import zipfile
from contextlib import ExitStack, closing

import httpx
import pytest

from tests.process import MANAGE, ROOT, Served, connect, empty_site, manage, patched
from tests.serving.host import PASSWORD, find, post, roll, start_campaign
from twofold.serving.assets import BUNDLES

# Hypercorn, which takes its port in another form than `Served` gives.
OTHER_SERVER = (
    sys.executable,
    "-c",
    "import sys; from hypercorn.__main__ import main; "
    "main(['--workers', '0', '--bind', f'127.0.0.1:{sys.argv[-1]}', 'twofold.asgi:application'])",
)


def client_of(server, **options):
    return httpx.Client(base_url=server.url, trust_env=False, timeout=20, **options)


def until(condition):
    deadline = time.monotonic() + 30
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.05)


def test_a_laptop_site_from_its_first_start_to_a_stop_with_streams_open(tmp_path):
    with Served(tmp_path) as server, client_of(server) as client, ExitStack() as stack:
        assert f"Twofold is at {server.url}/" in server.output
        assert "/link/" not in server.output
        people = start_campaign(client)
        live = people.url.join("../live")
        streams = [stack.enter_context(client.stream("GET", live)).iter_lines() for _ in range(3)]
        roll(client, people)
        assert all(any(line.startswith("id: ") for line in lines) for lines in streams)
        assert manage(tmp_path, "reset-password", "Mara").stdout.startswith(f"{server.url}/link/")
        second = manage(tmp_path, "serve", "--port", 0)
        assert (second.returncode, "already being served" in second.stderr) == (1, True)
        assert "Stop it" in manage(tmp_path, "restore", next(tmp_path.glob("backups/daily-*"))).stderr
        said = server.output
        assert server.terminate() == 0
        for lines in streams:
            list(lines)  # This raises if the stream was cut off and not ended.
        assert server.output == said


def test_a_stop_does_not_wait_for_a_request_that_is_stuck(data):
    with Served(data) as server, client_of(server) as client:
        with closing(sqlite3.connect(data / "twofold.sqlite3", isolation_level=None)) as database:
            database.execute("BEGIN EXCLUSIVE")
            with pytest.raises(httpx.ReadTimeout):
                client.get("/healthz", timeout=0.3)
            assert server.terminate(timeout=10) == 0  # The request would wait 20 seconds for the lock.
        assert "Traceback" not in server.output


def test_a_second_start_keeps_static_files_and_tidies_up(tmp_path):
    with Served(tmp_path) as server, client_of(server) as client:
        start_campaign(client)
        server.kill()
        collected = (tmp_path / "static/staticfiles.json").stat().st_mtime_ns
        with closing(sqlite3.connect(tmp_path / "twofold.sqlite3", isolation_level=None)) as database:
            database.execute("UPDATE campaigns_campaign SET deleting = 1")
            database.execute("UPDATE django_session SET expire_date = '2001-01-01'")
            server.start()
            assert database.execute("SELECT * FROM django_session").fetchall() == []
            until(lambda: not database.execute("SELECT * FROM campaigns_campaign").fetchall())
        assert (tmp_path / "static/staticfiles.json").stat().st_mtime_ns == collected


def test_an_unknown_host_name_is_refused_with_advice_in_the_log(data):
    with Served(data) as server, client_of(server) as client:
        assert client.get("/", headers={"Host": "dice.test"}).status_code == 400
        assert "'dice.test'. If that is this site's address, set TWOFOLD_URL to it.\n" in server.output
        assert "Traceback" not in server.output


def test_the_demo_leaves_nothing_behind_and_never_touches_a_real_site(tmp_path):
    (temporary := tmp_path / "tmp").mkdir()
    env = {"TMPDIR": str(temporary), "DATABASE_URL": "never read"}
    with Served(tmp_path / "real", command=(*MANAGE, "demo"), env=env) as server:
        assert find(r"http\S+/link/\S+", server.output).startswith(server.url)
        assert list(temporary.glob("*/twofold.sqlite3"))
    assert [*tmp_path.rglob("*")] == [temporary]


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    folder = tmp_path_factory.mktemp("wheel")
    build = [sys.executable, "-m", "hatchling", "build", "--target", "wheel", "--directory", folder]
    subprocess.run(build, cwd=ROOT, check=True, capture_output=True)
    with zipfile.ZipFile(next(folder.glob("*.whl"))) as archive:
        archive.extractall(folder / "installed")
    return folder / "installed"


def installed(folder, data, command):
    entry = f"import twofold.cli as cli; assert cli.__file__.startswith({str(folder)!r}); cli.main()"
    return Served(
        data, command=(sys.executable, "-c", entry, command), env={"PYTHONPATH": str(folder)}, cwd="/"
    )


def stylesheet(client):
    return client.get(find(r"/static/twofold\.\w+\.css", client.get("/").text))


def test_the_wheel_holds_every_module_template_font_and_picture(wheel):
    def files(folder):
        found = (file.relative_to(folder) for file in folder.rglob("*") if file.is_file())
        return {file for file in found if "__pycache__" not in file.parts and file.name[0] != "."}

    packages = {file.parent.name for file in ROOT.glob("*/__init__.py")} - {"tests", "bench"}
    assert "scenes" in packages
    for name in packages:
        assert files(ROOT / name) <= files(wheel / name)
    for name in ("templates", "static"):
        assert files(ROOT / name) == files(wheel / "twofold" / name) != set()


def test_the_url_option_names_the_site_in_links_and_lets_its_host_in(tmp_path):
    with (
        Served(empty_site(tmp_path), "--url", "https://laptop.example.org") as server,
        client_of(server) as client,
    ):
        assert "works once: https://laptop.example.org/link/" in server.output
        assert client.get("/", headers={"Host": "laptop.example.org"}).status_code == 200
        assert manage(tmp_path, "adduser", "Mara").stdout.startswith("https://laptop.example.org/link/")


def test_a_wheel_serves_pages_and_minified_files_from_another_folder(wheel, tmp_path):
    with installed(wheel, tmp_path, "serve") as server, client_of(server) as client:
        assert "<code>twofold reset-password" in " ".join(client.get("/sign-in/").text.split())
        assert "Salt" in start_campaign(client).text
        css = stylesheet(client)
        home = client.get("/").text
        extra = client.get(find(r"/static/built/pages\.\w+\.js", home))
    assert find(r"twofold\.\w+\.js", home) in extra.text
    assert "immutable" in extra.headers["Cache-Control"]
    assert css.headers["Content-Encoding"] == "br"
    assert "immutable" in css.headers["Cache-Control"]
    assert (
        1000
        < len(css.text)
        < sum(len((ROOT / "static" / part).read_text()) for part in BUNDLES["twofold.css"])
    )
    assert (tmp_path / "static/htmx.js").read_text().startswith("var htmx=")
    script = "static/built/twofold.js"
    assert (tmp_path / script).read_bytes() == (ROOT / script).read_bytes()
    assert not (tmp_path / "static/django_htmx").exists()


def test_runserver_serves_a_changed_file_and_debug_pages(wheel, tmp_path):
    copy = shutil.copytree(wheel, tmp_path / "copy")
    shutil.copy(ROOT / "manage.py", copy)
    command = (sys.executable, str(copy / "manage.py"), "runserver")
    with Served(tmp_path / "data", command=command) as server, client_of(server) as client:

        def edit_again():
            # The watcher only notices changes made after its own first look.
            with (copy / "twofold/static/css/common/base.css").open("a") as css:
                css.write(".edited { color: red }")
            return server.output.count("Twofold is at") == 2

        until(edit_again)
        assert ".edited { color: red }" in client.get(find(r"/static/twofold.css", client.get("/").text)).text
        missing = client.get("/nowhere/")
        assert "DEBUG = True" in missing.text
        assert "Content-Security-Policy" not in missing.headers


def test_another_asgi_server_runs_the_site_from_its_first_start(tmp_path):
    with Served(tmp_path, command=OTHER_SERVER, cwd=ROOT) as server, client_of(server) as client:
        assert client.get("/sign-up/").status_code == 403
        link = find(r"/link/\S+", manage(tmp_path, "adduser", "Mara").stdout)
        client.get(link)
        post(client, link, password=PASSWORD)
        people = post(client, "campaigns/new/", name="Salt", rules="both", time_zone="UTC")
        with client.stream("GET", people.url.join("../live")) as stream:
            roll(client, people)
            assert any(line.startswith("id: ") for line in stream.iter_lines())
        assert stylesheet(client).status_code == 200
        assert "already being served" in manage(tmp_path, "serve", "--port", 0).stderr


def test_half_a_request_times_out_and_a_stream_does_not(data):
    command = patched(
        "import twofold.serving.protocol as p; p.HEADERS_SECONDS = p.BODY_SILENCE_SECONDS = 3", "serve"
    )
    with Served(data, command=command, cwd=ROOT) as server, client_of(server) as client:
        people = start_campaign(client)
        with client.stream("GET", people.url.join("../live")) as stream, ExitStack() as stack:

            def begin(sent):
                connection = stack.enter_context(connect(server))
                connection.sendall(sent)
                return connection

            silent = begin(b"")
            half = begin(b"GET /healthz HTTP/1.1\r\nHo")
            second = begin(b"HEAD /healthz HTTP/1.1\r\nHost: localhost\r\n\r\n")
            assert second.recv(5000).startswith(b"HTTP/1.1 200")
            second.sendall(b"GET /heal")
            refused = begin(b"POST /api/odds HTTP/1.1\r\nHost: localhost\r\nContent-Length: 9000000\r\n\r\n")
            assert refused.recv(12) == b"HTTP/1.1 413"
            refused.sendall(b"a little of it")
            assert b"Nothing was saved" in refused.makefile("rb").read()
            assert [each.recv(100) for each in (silent, half, second)] == [b""] * 3
            roll(client, people)
            assert any(line.startswith("id: ") for line in stream.iter_lines())
