from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, JsonResponse
from django.templatetags.static import static
from django.urls import reverse


@login_not_required
def manifest(request: HttpRequest) -> JsonResponse:
    """Lets a phone install the site on its home screen."""
    icons = [
        {"src": static(f"icons/icon-{size}.png"), "sizes": f"{size}x{size}", "type": "image/png"}
        for size in (192, 512)
    ]
    app = {
        "name": "Twofold",
        "start_url": reverse("home"),
        "scope": reverse("home"),
        "display": "standalone",
        "background_color": "#f4efe6",
        "theme_color": "#1d5a6b",
        "icons": icons,
    }
    return JsonResponse(
        app, content_type="application/manifest+json", headers={"Cache-Control": "max-age=86400"}
    )
