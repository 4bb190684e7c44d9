from django.template import engines
from jinja2 import DictLoader

SOURCE = """<p>
    {% if true %}one{% endif %}
    two {# A note. #}
    three
    <textarea>{{ typed }}</textarea>"""


def drawn(name):
    env = engines["jinja2"].env.overlay(loader=DictLoader({name: SOURCE}))
    return env.get_template(name).render(typed="a\n  b")


def test_a_page_loses_its_indentation_but_no_space_between_words_and_nothing_typed():
    assert drawn("page.html") == "<p>\none two  three\n<textarea>a\n  b</textarea>"


def test_other_templates_keep_theirs():
    assert "\n    <textarea>" in drawn("page.md")
