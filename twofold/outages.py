from django.utils.deprecation import MiddlewareMixin


class Outages(MiddlewareMixin):
    """Placeholder that reserves this name."""
