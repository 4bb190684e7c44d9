"""Pressing the Roll buttons of a drawn note."""

import re
from html import unescape
from typing import NamedTuple

from world.models import Note
from world.prose import prose
from world.tables.jinja import with_rolls

_FORM = re.compile(
    r'(</summary>\s*)?<form class="table-roll" hx-post="[^"]*/notes/(\w+)/roll"(.*?)</form>', re.DOTALL
)


class Form(NamedTuple):
    note: str
    fields: dict
    label: str
    is_quiet: bool
    audience: str


def page(member, source, part=None):
    return with_rolls(prose(part or source.text_for(member.seat), member.seat, source), source, member.seat)


def forms(member, source, part=None):
    return [
        Form(
            key,
            {name: unescape(value) for name, value in re.findall(r'name="(\w+)" value="([^"]*)"', inside)},
            re.search(r">Roll (\S+)</button>", inside)[1],
            bool(folded),
            re.search(r'value="(\w+)" selected', inside)[1],
        )
        for folded, key, inside in _FORM.findall(str(page(member, source, part)))
    ]


def roll(member, source, audience="table", place=0, part=None, **more):
    form = forms(member, source, part)[place]
    return member.post(
        "roll_table", Note.objects.get(key=form.note), **form.fields, audience=audience, **more
    )
