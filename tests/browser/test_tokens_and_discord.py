from playwright.sync_api import expect

from tests.cast import Table


def test_a_token_is_made_shown_once_and_revoked(visit):
    player = Table().player
    page = visit(player, "/account/", phone=True)
    page.get_by_label("Label for a new token").fill("Dice bot")
    page.get_by_role("button", name="Make a token").click()
    expect(page.locator("#new-token")).to_contain_text("twofold_")
    page.get_by_role("button", name="Revoke Dice bot").click()
    expect(page.locator("#new-token, #tokens li")).to_have_count(0)
    assert not player.user.tokens.exists()


def test_a_wrong_webhook_address_is_explained_and_kept(visit):
    gm = Table().gm
    page = visit(gm, gm.url("discord"))
    page.get_by_label("Webhook address").fill("general")
    page.get_by_role("button", name="Connect").click()
    expect(page.locator("#connect field-error")).to_contain_text("not a Discord webhook address")
    expect(page.get_by_label("Webhook address")).to_have_value("general")
