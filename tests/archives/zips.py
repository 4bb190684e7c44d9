from io import BytesIO
from zipfile import ZIP_DEFLATED, ZipFile

from django.urls import reverse

from tests.cast import Member


def exported(member):
    return member.get("export_campaign").getvalue()


def unpack(data):
    with ZipFile(BytesIO(data)) as zipped:
        return {name: zipped.read(name) for name in zipped.namelist()}


def pack(files, method=ZIP_DEFLATED):
    with ZipFile(data := BytesIO(), "w", method) as zipped:
        for name, content in files.items():
            zipped.writestr(name, content)
    return data.getvalue()


def upload(member, data, **fields):
    file = BytesIO(data)
    file.name = "campaign.zip"
    return member.client.post(reverse("import_campaign"), {"archive": file, **fields})


def imported(member, data, **fields):
    """The same person, in the new campaign."""
    reply = upload(member, data, **fields)
    assert reply.status_code == 302, reply.text.partition("Nothing was imported")[2][:300]
    return Member(member.user, reply.url.split("/")[2])
