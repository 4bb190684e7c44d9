from django.urls import path
from django.views.generic import RedirectView

from twofold.accounts.views import link, signing

urlpatterns = [
    path("sign-in/", signing.sign_in, name="sign_in"),
    path("sign-up/", signing.sign_up, name="sign_up"),
    path("sign-out/", signing.sign_out, name="sign_out"),
    path("link/<slug:code>/", link.page, name="link"),
    path("account/", RedirectView.as_view(url="/"), name="account"),
]
