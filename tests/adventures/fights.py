"""Plays the shipped adventures' fights many times: `python -m tests.adventures.fights --help`."""

import argparse
import os

import django


def read_arguments():
    parser = argparse.ArgumentParser(
        prog="python -m tests.adventures.fights", description="Play each fight, and say how it goes."
    )
    parser.add_argument("adventures", nargs="*", help="the folders' names (default: all)")
    parser.add_argument("--times", type=int, default=1200, help="for each size of party (default: 1200)")
    parser.add_argument("--seed", type=int, default=1)
    return parser.parse_args()


def main():
    arguments = read_arguments()
    os.environ["DJANGO_SETTINGS_MODULE"] = "tests.settings"
    django.setup()
    from tests.adventures import playing, reading

    for folder in reading.folders():
        if arguments.adventures and folder.name not in arguments.adventures:
            continue
        heroes = reading.heroes_in(folder)
        for fight in reading.fights_in(folder):
            print(f"\n{folder.name}: {fight.title}")
            print("  heroes   won  rounds  down  worst and best party")
            for size in range(len(heroes), 1, -1):
                tally = playing.tally(fight, heroes, size, times=arguments.times, seed=arguments.seed)
                parties = sorted(tally.won_by, key=tally.won_by.get)
                ends = [f"{tally.won_by[party]:.0%} {party}" for party in (parties[0], parties[-1])]
                figures = f"{size:8} {tally.won:5.0%} {tally.rounds:7.1f} {tally.down:5.1f}"
                print(figures, "; ".join(ends) if parties[1:] else "", sep="  ")


if __name__ == "__main__":
    main()
