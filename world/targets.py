"""Reading a link's target: a name or a path, and perhaps a heading or a block within it."""

import re
from posixpath import normpath
from typing import NamedTuple

from common.text import name_key

# As in `[[Title#Heading]]`, `[[#Heading]]` and `[[Title^block]]`, but not `[[Room #3]]`.
_WITHIN = re.compile(r"(?<!\s)#(?=\S)|(?<!\s)(?=\^[\w-]+$)")
_MARKDOWN = re.compile(r"\.(?:md|markdown)$", re.IGNORECASE)
_OTHER_FILE = re.compile(r"\.(?:pdf|canvas|base|mp[34]|m4a|og[gv]|wav|flac|webm|mov|mkv)$", re.IGNORECASE)


def link_key(name: str) -> str:
    """The form in which links compare names. It is cut to what any database can index."""
    return re.sub(" +", " ", name_key(name).replace("'", "")).strip()[:200]


def path_key(path: str) -> str:
    """The form in which links compare a note's path, which leaves out `.md`."""
    return link_key(_MARKDOWN.sub("", path))


def endings_of(path: str) -> set[str]:
    """The names by which a link can lead to a file: its path, less any number of its first folders."""
    names = path_key(path).split("/") if path else []
    return {"/".join(names[start:]) for start in range(len(names))}


class Target(NamedTuple):
    # As it was written, less any `.md`. It is empty in a link within one note.
    name: str
    # A heading, several with `#` between them, or `^block`.
    within: str

    @property
    def last_name(self) -> str:
        """The name without its folders."""
        return self.name.rstrip("/").rpartition("/")[2].strip()

    @property
    def heading(self) -> str:
        """The last heading that it names, if it names no block."""
        last = self.within.rpartition("#")[2].strip()
        return "" if last.startswith("^") else last

    @property
    def is_file(self) -> bool:
        """Whether it names a kind of file that a vault may hold and a campaign does not."""
        return bool(_OTHER_FILE.search(self.name))

    def key(self, folder: str = "") -> str:
        """The key by which it is looked up. A path that starts with a dot is followed from `folder`."""
        if self.name.startswith(("./", "../")):
            return link_key(normpath(f"/{folder}/{self.name}").lstrip("/"))
        return link_key(self.name.lstrip("/"))


def target_in(written: str) -> Target:
    """Read what stands in a link's brackets, before any bar."""
    name, *within = _WITHIN.split(written.strip(), maxsplit=1)
    return Target(_MARKDOWN.sub("", name.strip()), "".join(within))


def name_in(written: str, folder: str = "") -> str:
    """The key by which a link's target is looked up, without any `#Heading`."""
    return target_in(written).key(folder)
