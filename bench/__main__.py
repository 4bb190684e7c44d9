"""`make bench` drives the real server over loopback, signed in, with CSRF and durable commits on."""

import argparse
import os
import platform

from bench import targets
from bench.evening import first_evening
from bench.felt import felt
from bench.felt_crowd import crowd, staged
from bench.looking_back import looking_back
from bench.others import everything_else
from bench.report import Report
from bench.site import served, yardstick
from bench.stalls import stalls
from bench.world import long_notes, world

PARTS = ("targets", "others", "evening", "notes", "history", "felt", "map", "tables", "stalls", "million")


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m bench", description=__doc__)
    parser.add_argument("--only", nargs="+", choices=PARTS, default=PARTS)
    parser.add_argument("--postgresql", default="", metavar="URL", help="an empty database, for tables too")
    parser.add_argument("--workers", type=int, default=1, help="on PostgreSQL")
    parser.add_argument("--entries", type=int, default=100_000, help="for felt, map and tables")
    options = parser.parse_args()
    with yardstick() as empty_view:
        report = Report(empty_view)
        if {"targets", "others"} & set(options.only):
            with served(100_000) as site:
                if "targets" in options.only:
                    report.table("At 100,000 entries", *targets.COLUMNS)
                    targets.memory(report, site)
                    targets.odds(report)
                    for measure in (
                        targets.writes,
                        targets.listeners,
                        targets.crowd,
                        targets.pages,
                    ):
                        measure(report, site)
                if "others" in options.only:
                    report.table("Everything else", "What", "Median", "Time")
                    everything_else(report, site)
                if "targets" in options.only:
                    report.table("With 1,000 notes and 5,000 links", *targets.COLUMNS)
                    world(report, site)
        if "evening" in options.only:
            with served(100) as site:
                report.table("The first evening", "What", "Median", "Time")
                first_evening(report, site)
        if "history" in options.only:
            with served(4_500, story=True) as small, served(45_000, story=True) as large:
                report.table("Looking back over 150 sessions", *targets.COLUMNS)
                looking_back(report, small, large)
        if "notes" in options.only:
            with served(100) as site:
                report.table("With 10 MB in 40 notes", *targets.COLUMNS)
                long_notes(report, site)
        if {"felt", "map", "tables"} & set(options.only):
            with served(options.entries) as site:
                report.table(f"What people feel, at {options.entries:,} entries", *targets.COLUMNS)
                tables = staged(site)
                if {"felt", "map"} & set(options.only):
                    felt(report, site, tables, options.only)
                if "tables" in options.only:
                    crowd(report, tables, "SQLite")
        if "tables" in options.only and options.postgresql:
            with served(options.entries, options.postgresql, options.workers) as site:
                crowd(report, staged(site, options.postgresql), "PostgreSQL")
        if "stalls" in options.only:
            with served(100_000) as site:
                report.table("Another table's slowest roll", *targets.COLUMNS)
                stalls(report, site)
        if "million" in options.only:
            with served(100) as small, served(1_000_000) as large:
                report.table("At 1,000,000 entries", *targets.COLUMNS)
                targets.growth(report, small, large)
                targets.whole_log(report, large)
        machine = f"{os.cpu_count()} cores, {platform.machine()}, Python {platform.python_version()}"
        print(f"\nF = {report.f():.2f} ms on {machine}. Targets missed: {report.missed}.")


main()
