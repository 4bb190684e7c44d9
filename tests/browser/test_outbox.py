import subprocess
from pathlib import Path

from deno import find_deno_bin


def test_the_queue_passes_its_own_tests():
    tests = Path(__file__).with_name("outbox_test.js")
    command = [find_deno_bin(), "test", "--no-check", "--no-remote", "--no-lock", tests]
    run = subprocess.run(command, env={"DENO_NO_UPDATE_CHECK": "1"}, capture_output=True, text=True)
    assert run.returncode == 0, run.stdout + run.stderr
