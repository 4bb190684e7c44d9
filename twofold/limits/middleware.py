from django.utils.deprecation import MiddlewareMixin


class Limits(MiddlewareMixin):
    """Placeholder that reserves this name."""
