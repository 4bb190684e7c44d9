"""F: an empty signed-in view in a stock Django project. `python -m bench.yardstick --port P` serves it."""

import os
import sys

import uvicorn
from a2wsgi import WSGIMiddleware
from django.conf import settings
from django.core.management import call_command
from django.core.wsgi import get_wsgi_application
from django.http import HttpRequest, HttpResponse
from django.urls import URLPattern, path

urlpatterns: list[URLPattern] = []


def main() -> None:
    database = {"ENGINE": "django.db.backends.sqlite3", "NAME": f"{os.environ['TWOFOLD_DATA_DIR']}/f.sqlite3"}
    settings.configure(
        SECRET_KEY="yardstick",
        ALLOWED_HOSTS=["127.0.0.1"],
        ROOT_URLCONF=__name__,
        INSTALLED_APPS=[f"django.contrib.{app}" for app in ("auth", "contenttypes", "sessions", "messages")],
        MIDDLEWARE=[
            "django.middleware.security.SecurityMiddleware",
            "django.contrib.sessions.middleware.SessionMiddleware",
            "django.middleware.common.CommonMiddleware",
            "django.middleware.csrf.CsrfViewMiddleware",
            "django.contrib.auth.middleware.AuthenticationMiddleware",
            "django.contrib.messages.middleware.MessageMiddleware",
            "django.middleware.clickjacking.XFrameOptionsMiddleware",
        ],
        # Kept open, as ours is. Django's default of reconnecting would flatter every ratio.
        DATABASES={"default": {**database, "CONN_MAX_AGE": None}},
    )
    application = get_wsgi_application()
    call_command("migrate", verbosity=0)
    # These need Django set up.
    from django.contrib.auth import get_user_model, login
    from django.contrib.auth.decorators import login_required

    def sign_in(request: HttpRequest) -> HttpResponse:
        login(request, get_user_model().objects.get_or_create(username="f")[0])
        return HttpResponse()

    urlpatterns.extend([path("healthz", sign_in), path("", login_required(lambda request: HttpResponse()))])
    uvicorn.run(WSGIMiddleware(application), port=int(sys.argv[-1]), log_level="warning", lifespan="off")


if __name__ == "__main__":
    main()
