import gc
from pathlib import Path

from twofold.serving.assets import BundleFinder


def test_a_bundle_outlives_the_finder_that_joined_it():
    found = BundleFinder().find("twofold.css")
    gc.collect()
    assert ".row" in Path(found).read_text(encoding="utf-8")
