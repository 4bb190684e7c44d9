"""The links and pictures in a vault that would lead nowhere, for its preview."""

from posixpath import dirname

from common.jobs.running import progress
from world import links
from world.front_matter import read_front
from world.pictures import EXPORTED, files_in
from world.targets import link_key, path_key, target_in
from world.vault.paths import Paths, composed, title_of
from world.vault.planning import Fate, Vault

MOST = 2000


def loose_ends(vault: Vault) -> list[str]:
    """A sentence for each name that a new or changed note gives and that nothing has."""
    known = {""}
    for file in vault.zipped.notes:
        front = read_front(file.text)
        folders = path_key(file.path).split("/")
        known.update("/".join(folders[start:]) for start in range(len(folders)))
        known.update(map(link_key, [front.title or title_of(file.path), *front.aliases]))
    pictures = Paths(
        [file.path for file in vault.zipped.pictures] + [each.path for each in vault.matching.originals]
    )
    left_out = Paths(each.path for each in vault.left_out)
    files = [step.file for step in vault.notes if step.fate is not Fate.SAME]
    unknown: dict[str, str] = {}
    missing: dict[str, str] = {}
    for done, file in enumerate(files):
        progress(done, len(files))
        for written in dict.fromkeys(link.target for link in links.links_in(file.text, as_note=True)):
            target = target_in(written)
            name = target.key(composed(dirname(file.path)))
            is_known = name in known or link_key(written) in known
            if not is_known and not left_out.named(target.name, file.path):
                unknown.setdefault(name, f"{file.path} links to “{target.name}”, which is not here.")
        for name in files_in(file.text):
            if not (pictures.named(name.partition("#")[0], file.path) or EXPORTED.fullmatch(name)):
                missing.setdefault(name, f"{file.path} shows “{name}”, which is not here.")
    names = list(unknown)[:MOST]
    found = links.named(vault.seat, names) if names else {}
    return [*missing.values(), *(unknown[name] for name in names if name not in found)]
