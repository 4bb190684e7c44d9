from characters.services.portraits import set_portrait
from common import outages
from tests.live.wire import Wire
from tests.process import Served, manage
from twofold.sample import play_sample

EVERY_BYTE = bytes(range(256))
AWKWARD = "\\N a tab\\t, a backslash \\ and Zoë’s 🎲"


def test_a_site_moves_whole_and_only_into_an_empty_database(cluster, table, data):
    env, sample = {"DATABASE_URL": cluster.url}, play_sample(user=table.gm.user)
    table.player.do(set_portrait, key=table.wren.key, webp=EVERY_BYTE)
    table.player.type("d8+d10 vs 2", task=AWKWARD)
    table.gm.get("table")
    before = manage(data, "dumpdata", "--all")

    moved = manage(data, "move", env=env)
    assert moved.returncode == 0, moved.stderr
    assert sample.key in before.stdout
    assert manage(data, "dumpdata", "--all", env=env).stdout == before.stdout
    assert cluster.run("SELECT nextval('campaigns_entry_id_seq')") == [(table.last.pk + 1,)]

    again = manage(data, "move", env=env)
    assert (again.returncode, "already holds a site" in again.stderr) == (1, True)


def test_two_processes_stay_live_through_a_database_restart(cluster, table, data):
    env, start = {"DATABASE_URL": cluster.url}, table.last.seq
    # Signed in on SQLite: sign-ins move too.
    assert all(member.client for member in (table.gm, table.player, table.other))
    assert manage(data, "move", env=env).returncode == 0
    with Served(data, env=env) as here, Served(data, env=env) as there:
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
