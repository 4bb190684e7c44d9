"""Telling which of a zip's files a campaign has had before, although nothing in a vault has an id."""

from collections import Counter, defaultdict
from functools import cache
from posixpath import basename

from campaigns.models import Campaign, new_key
from world.vault.models import Original
from world.vault.originals import bytes_of, text_in
from world.vault.paths import composed, folded, numbered
from world.vault.reading import Zipped, top_of


def _lines(text: str) -> set[str]:
    return set(filter(None, map(str.strip, text.split("\n"))))


def _are_alike(one: str, other: str) -> bool:
    """Whether the lines that two texts share make up at least a third of each."""
    ours = _lines(one)
    theirs = _lines(other)
    shared = sum(map(len, ours & theirs))
    return shared > 0 and 3 * shared >= max(sum(map(len, ours)), sum(map(len, theirs)))


class Matching:
    """Gives each of a zip's files its path in the campaign, and finds the original that it follows."""

    def __init__(self, campaign: Campaign, zipped: Zipped) -> None:
        self._zipped = zipped
        self.base_of = cache(lambda original: text_in(bytes_of(original)))
        self.originals = list(campaign.originals.order_by("pk"))
        # Those of removed notes come first, so that any other of the same path takes their place.
        self._removed = set(campaign.notes.filter(removed=True).values_list("pk", flat=True))
        self.originals.sort(key=lambda each: each.note_id not in self._removed)
        self._vaults: dict[str, list[Original]] = defaultdict(list)
        for original in self.originals:
            self._vaults[original.vault].append(original)
        self._align()
        related = self._related()
        # What the zip's new files are marked with.
        self.vault = related[0] if related else new_key()
        if not related:
            self._set_apart()
        earlier = [each for each in self.originals if each.vault in related]
        # A note that was moved here is in its new place in an export.
        places = dict(campaign.notes.filter(removed=False).values_list("pk", "path"))
        by_path = {places[each.note_id]: each for each in earlier if each.note_id and each.note_id in places}
        by_path |= {composed(each.path): each for each in earlier}
        # One file for each original.
        later = {by_path[path]: file for file in zipped.files if (path := composed(file.path)) in by_path}
        self.earlier = {file: original for original, file in later.items()}
        followed = set(self.earlier.values())
        # The files of the same vault that the zip no longer has.
        self.gone = [each for each in earlier if each not in followed and each.note_id not in self._removed]
        self._find_moves(set(campaign.notes.filter(audience="gm", told="").values_list("pk", flat=True)))

    def _align(self) -> None:
        """Drop, keep or replace the zip's top folder, whichever puts most files where they were before."""
        zipped = self._zipped
        known = {composed(each.path) for each in self.originals}
        tops = {top_of([each.path for each in originals]) for originals in self._vaults.values()}
        drops = (zipped.top, "") if zipped.top_is_vault else ("", zipped.top)
        layouts = [
            [top + file.path.removeprefix(dropped) for file in zipped.files]
            for top in sorted({"", *tops})
            for dropped in drops
        ]
        digests = {(composed(each.path), each.digest) for each in self.originals}

        def fit(paths: list[str]) -> int:
            pairs = [(composed(path), file.digest) for path, file in zip(paths, zipped.files, strict=True)]
            return sum((pair[0] in known) + (pair in digests) for pair in pairs)

        self._unaligned = layouts[0]
        self._move_to(max(layouts, key=fit))

    def _move_to(self, paths: list[str]) -> None:
        for file, path in zip(self._zipped.files, paths, strict=True):
            file.path = path

    def _related(self) -> list[str]:
        """The earlier vaults that the zip is a later state of, the likeliest first.

        Any two vaults may share an Index.md, so they must have much in common.
        """
        files = {composed(file.path): file for file in self._zipped.notes}
        digests = {file.digest for file in files.values() if file.text}
        scores = Counter[str]()
        for vault, originals in self._vaults.items():
            notes = [each for each in originals if each.note_id]
            for original in notes:
                file = files.get(composed(original.path))
                if original.digest in digests:
                    scores[vault] += 2
                elif file:
                    scores[vault] += 1 + _are_alike(file.text, self.base_of(original))
            if 2 * scores[vault] <= min(len(notes), len(files)):
                del scores[vault]
        return [vault for vault, _ in scores.most_common()]

    def _set_apart(self) -> None:
        """Put a new vault in a folder of its own, if any of its paths is taken."""
        paths = self._unaligned
        taken = {folded(each.path) for each in self.originals if each.note_id not in self._removed}
        if taken.intersection(map(folded, paths)):
            tops = {path.partition("/")[0] for path in taken}
            names = numbered(self._zipped.top.rstrip("/") or "Vault")
            folder = next(name for name in names if folded(name) not in tops)
            top = top_of(paths)
            paths = [f"{folder}/{path.removeprefix(top)}" for path in paths]
        self._move_to(paths)

    def _find_moves(self, unshared: set[int]) -> None:
        """Match the new files to those that are gone, where they hold the same or much the same.

        A note that players read must also keep its name, lest a wrong guess show them another.
        """
        by_digest = defaultdict(list)
        for original in self.gone:
            by_digest[original.digest, bool(original.note_id)].append(original)
        for is_note, files in ((True, self._zipped.notes), (False, self._zipped.pictures)):
            for file in files:
                if file not in self.earlier and (same := by_digest[file.digest, is_note]):
                    same.sort(key=lambda each: basename(each.path) == basename(file.path))
                    self.earlier[file] = same.pop()
        left = {each for same in by_digest.values() for each in same}
        new = [file for file in self._zipped.notes if file not in self.earlier]
        holders = {
            line: each
            for each in self.gone
            if new and each in left and each.note_id
            for line in _lines(self.base_of(each))
        }
        for file in new:
            votes = Counter(holders[line] for line in _lines(file.text) if holders.get(line) in left)
            for original, _ in votes.most_common(1):
                is_safe = original.note_id in unshared or basename(original.path) == basename(file.path)
                if is_safe and _are_alike(file.text, self.base_of(original)):
                    self.earlier[file] = original
                    left.remove(original)
        self.gone = [each for each in self.gone if each in left]
