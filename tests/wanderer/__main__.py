"""Wanders for a long time, on throwaway data: `python -m tests.wanderer --help`."""

import argparse
import os
import random
import sys
import tempfile
import time

import django
from django.core.management import call_command
from django.test.utils import setup_test_environment
from playwright.sync_api import sync_playwright

STEPS_SHOWN = 12
STEPS_BETWEEN_REPORTS = 50


def read_arguments():
    parser = argparse.ArgumentParser(prog="make wander", description="Play at random, and check each step.")
    parser.add_argument("--seed", type=int, nargs="+", help="the seeds to play (default: fresh ones)")
    parser.add_argument("--seeds", type=int, default=10, help="how many fresh seeds (default: 10)")
    parser.add_argument("--steps", type=int, default=500, help="steps for each seed (default: 500)")
    return parser.parse_args()


def play(walk, steps):
    """Prints each fault soon after it is found, and writes all its steps beside its screenshot."""
    started = time.monotonic()
    told = 0
    while len(walk.steps) < steps:
        walk.wander(min(STEPS_BETWEEN_REPORTS, steps - len(walk.steps)))
        for finding in walk.findings[told:]:
            finding.screenshot.with_suffix(".txt").write_text(finding.report(), encoding="utf-8")
            print(finding.report(last=STEPS_SHOWN), end="\n\n", flush=True)
        told = len(walk.findings)
    (walk.folder / f"seed-{walk.seed}.txt").write_text("\n".join(walk.steps), encoding="utf-8")
    print(f"Seed {walk.seed}: {steps} steps in {time.monotonic() - started:.0f} s.\n", flush=True)


def main():
    arguments = read_arguments()
    os.environ["DJANGO_SETTINGS_MODULE"] = "tests.settings"
    django.setup()
    setup_test_environment()
    call_command("migrate", verbosity=0)
    # These need Django to be set up.
    from tests.browser.conftest import chromium
    from tests.conftest import Site
    from tests.wanderer.walk import Walk

    seeds = arguments.seed or random.sample(range(1_000_000), arguments.seeds)
    folder = tempfile.mkdtemp(prefix="twofold-wanderer-")
    site = Site()
    findings = []
    print(f"Seeds: {' '.join(map(str, seeds))}. Steps and screenshots go in {folder}.\n", flush=True)
    with sync_playwright() as playwright, chromium(playwright) as browser:
        for seed in seeds:
            with Walk(browser, site, seed, folder, known=[each.fault.key for each in findings]) as walk:
                play(walk, arguments.steps)
            findings += walk.findings
    site.stop()
    print(f"Distinct faults in {len(seeds) * arguments.steps:,} steps: {len(findings)}")
    for each in findings:
        print(f"  Check {each.fault.check}: {each.fault.kind} (seed {each.seed}, step {len(each.steps)})")
    return bool(findings)


if __name__ == "__main__":
    sys.exit(main())
