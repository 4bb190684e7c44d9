from django.urls import path

from twofold.accounts.views import account, guest, link, signing

urlpatterns = [
    path("sign-in/", signing.sign_in, name="sign_in"),
    path("sign-up/", signing.sign_up, name="sign_up"),
    path("sign-out/", signing.sign_out, name="sign_out"),
    path("link/<slug:code>/", link.page, name="link"),
    path("account/", account.page, name="account"),
    path("account/name", account.change_name, name="change_name"),
    path("account/password", account.change_password, name="change_password"),
    path("account/keep/", guest.choose_password, name="choose_password"),
    path("account/data.json", account.download, name="download_account"),
    path("account/delete", account.delete, name="delete_account"),
    path("goodbye/", account.deleted, name="account_deleted"),
]
