import json

import pytest
from django.urls import URLResolver, get_resolver

from campaigns.log import followers
from characters.services.portraits import set_portrait
from common import outages
from common.view_options import options_of
from story.services import post
from story.striking import strike_words
from tests.live.wire import Wire
from tests.process import Served, manage, patched, run, with_static_files
from tests.samples import play_both_games
from twofold.accounts.deleting import delete_account
from twofold.accounts.services import set_password
from twofold.backups.upkeep import CONNECTIONS_A_WORKER
from twofold.serving.app import QUICK_THREADS

EVERY_BYTE = bytes(range(256))
AWKWARD = "\\N a tab\\t, a backslash \\ and Zoë’s 🎲"


def test_a_site_moves_whole_and_only_into_an_empty_database(cluster, table, data):
    env = {"DATABASE_URL": cluster.url}
    sample = play_both_games(table.gm.user)
    table.player.do(set_portrait, key=table.wren.key, webp=EVERY_BYTE)
    table.player.type("d8+d10 vs 2", task=AWKWARD)
    table.gm.get("table")
    before = manage(data, "dumpdata", "--all")

    moved = manage(data, "move", env=env)
    assert moved.returncode == 0, moved.stderr
    assert sample.key in before.stdout
    # Parsed, because PostgreSQL keeps the keys of a JSON field in an order of its own.
    assert json.loads(manage(data, "dumpdata", "--all", env=env).stdout) == json.loads(before.stdout)
    assert cluster.run("SELECT nextval('campaigns_entry_id_seq')") == [(table.last.pk + 1,)]

    with pytest.raises(cluster.psycopg.IntegrityError, match="append-only"):
        cluster.run("DELETE FROM campaigns_entry")

    again = manage(data, "move", env=env)
    assert (again.returncode, "already holds a site" in again.stderr) == (1, True)


def test_two_processes_stay_live_through_a_database_restart(cluster, table, data):
    env = {"DATABASE_URL": cluster.url}
    start = table.last.seq
    # Signed in on SQLite: sign-ins move too.
    assert all(member.client for member in (table.gm, table.player, table.other))
    assert manage(data, "move", env=env).returncode == 0
    with Served(with_static_files(data), env=env) as here, Served(data, env=env) as there:
        player = Wire(table.player, here.port)
        with Wire(table.other, there.port).stream() as stream:
            assert player.roll().status == 200
            assert stream.seqs_to(start + 1) == [start + 1]

            cluster.stop()
            refusal = player.roll(nonce="the same nonce each time")
            assert (refusal.status, refusal.detail) == (503, outages.AWAY)
            assert player.send("GET", "/healthz").status == 503
            cluster.start()

            # Sooner than the other process listens again, so it must catch up unprompted.
            assert player.roll(nonce="the same nonce each time").status == 200
            assert stream.seqs_to(start + 2) == [start + 2]

            # A crash that no request saw must not cost each thread a failed request.
            cluster.stop("immediate")
            cluster.start()
            assert [player.roll().status for _ in range(10)] == [200] * 10
            assert stream.seqs_to(start + 12) == list(range(start + 3, start + 13))

            assert Wire(table.gm, here.port).post("remove_seat", table.other.seat).status < 300
            assert stream.next() == {"event": "end", "data": "removed"}


def test_three_workers_at_their_busiest_fit_postgresqls_default_connections():
    def pools(patterns):
        for each in patterns:
            if isinstance(each, URLResolver):
                yield from pools(each.url_patterns)
            else:
                yield from filter(
                    None, [options_of(each.callback).pool, options_of(each.callback).upload_pool]
                )

    requests = 1 + QUICK_THREADS + sum(pool.threads for pool in set(pools(get_resolver().url_patterns)))
    downloads = 1
    streams = 2
    listening = 1
    upkeep = 1
    painting = 1
    discord = 1 + followers.MAX_POSTING
    peak = requests + downloads + streams + listening + upkeep + painting + discord
    assert peak <= CONNECTIONS_A_WORKER <= (100 - 3) / 3


def test_workers_serve_and_too_many_for_the_database_get_a_warning(cluster, tmp_path):
    cluster.stop()
    cluster.start("-c max_connections=40")
    with Served(with_static_files(tmp_path), "--workers", 2, env={"DATABASE_URL": cluster.url}) as server:
        assert "need max_connections = 63 in PostgreSQL, which has 40" in server.output
        assert server.terminate() == 0
        assert "Traceback" not in server.output


def test_an_old_postgresql_is_refused_by_name(cluster, tmp_path):
    thirteen = "import psycopg; psycopg.ConnectionInfo.server_version = 130020"
    refused = run(
        with_static_files(tmp_path),
        patched(thirteen, "serve", "--port", 0),
        env={"DATABASE_URL": cluster.url},
    )
    assert (refused.returncode, "PostgreSQL 14 or later" in refused.stderr) == (1, True)
    assert "Traceback" not in refused.stderr


def test_a_backup_that_is_moved_in_loses_what_was_taken_back_since(cluster, table, data, settings, tmp_path):
    settings.DATA_DIR = data
    said = table.player.do(post, text="Regretted")
    assert manage(data, "backup", tmp_path / "earlier").returncode == 0
    table.player.do(strike_words, seq=said.seq)
    set_password(user=table.player.user, hashed="her new password")
    delete_account(user=table.other.user, strike=True, heirs={})

    moved = manage(data, "move", tmp_path / "earlier", env={"DATABASE_URL": cluster.url})
    assert "Account deleted: Otto" in moved.stdout, moved.stderr
    assert cluster.run("SELECT seq FROM campaigns_entry WHERE words_text LIKE '%Regretted%'") == []
    assert cluster.run("SELECT password FROM accounts_user WHERE name = 'Pia'") == [("her new password",)]
