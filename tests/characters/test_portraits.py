from io import BytesIO

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from PIL import Image


def picture(size=(900, 600), mode="RGB", kind="JPEG", **options):
    Image.new(mode, size).save(data := BytesIO(), kind, **options)
    return SimpleUploadedFile("me", data.getvalue())


def test_a_portrait_is_resized_and_loses_its_metadata(table):
    exif = Image.Exif()
    exif[0x010E] = "taken at home"
    table.player.post("set_portrait", table.wren, portrait=picture(exif=exif))
    served = table.spectator.get("portrait", table.wren).content
    assert Image.open(BytesIO(served)).size == (320, 320)
    assert b"taken at home" not in served
    table.player.post("set_portrait", table.wren, remove="")
    assert table.player.get("portrait", table.wren).status_code == 404


def test_a_hidden_npcs_portrait_is_hidden(table):
    npc = table.npc()
    table.gm.post("set_portrait", npc, portrait=picture())
    assert [member.get("portrait", npc).status_code for member in (table.gm, table.player)] == [200, 404]


@pytest.mark.parametrize(
    ("upload", "cause"),
    [
        (lambda: SimpleUploadedFile("me.png", b"<svg onload='x'/>"), "not a JPEG"),
        (lambda: SimpleUploadedFile("me.jpg", picture().read()[:700]), "not a JPEG"),
        (lambda: picture((9000, 8000), "1", "PNG"), "megapixels"),
    ],
)
def test_a_bad_picture_is_refused(table, upload, cause):
    assert cause in table.player.post("set_portrait", table.wren, portrait=upload()).json()["detail"]
