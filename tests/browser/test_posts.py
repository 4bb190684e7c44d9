from playwright.sync_api import expect

from story.services import post


def test_an_open_feed_follows_a_post_through_an_edit_a_void_and_a_strike(visit, table):
    reader = visit(table.other, table.other.url("table"))
    author = visit(table.player, table.player.url("table"))
    seq = table.player.do(post, text="She crawls [[/r Stealth]]", character=table.wren.key).seq
    shown = reader.locator(f'#feed > [data-seq="{seq}"]')
    expect(shown.locator(".inline-roll")).to_contain_text("Stealth vs 2")

    author.locator("#feed").get_by_role("link", name="Edit", exact=True).click()
    author.get_by_label("Text").fill("She creeps [[/r Sailing]]")
    author.get_by_role("button", name="Save").click()
    expect(author.get_by_text("An edit cannot add a roll")).to_be_visible()
    expect(author.get_by_label("Text")).to_have_value("She creeps [[/r Sailing]]")
    author.get_by_label("Text").fill("She creeps [[/r Stealth]]")
    author.get_by_role("button", name="Save").click()
    expect(author.locator("#earlier")).to_contain_text("She crawls")
    expect(shown).to_contain_text("She creeps")
    expect(shown.get_by_role("link", name="Edited")).to_be_visible()

    table.gm.post("void", seq + 1, reason="Too dark")
    expect(shown.locator(".inline-roll")).to_contain_text("Voided")
    table.gm.post("strike", seq)
    expect(shown).to_contain_text("Words deleted")
    expect(author.locator("#earlier")).to_have_count(0)
    expect(shown.locator(".inline-roll")).to_be_visible()
    expect(reader.locator("#feed > .card")).to_have_count(0)
    assert "She cr" not in reader.content()
