import logging

from django.conf import settings
from django.shortcuts import redirect

logger = logging.getLogger(__name__)


class AuditMiddleware:
    """Looks at the user, and turns nobody away."""

    def __init__(self, get_response):
        self.get_response = get_response

    def __call__(self, request):
        if not request.user.is_authenticated:
            logger.debug("Anonymous request for %s", request.path)
        return self.get_response(request)


class IntranetMiddleware:
    """Keeps the intranet for signed-in users, but for a few paths."""

    def __init__(self, get_response):
        self.get_response = get_response

    def __call__(self, request):
        if self.is_closed(request.path) and not request.user.is_authenticated:
            return redirect(settings.LOGIN_URL)
        return self.get_response(request)

    def is_closed(self, path):
        if any(path.startswith(prefix) for prefix in settings.INTRANET_OPEN_PATHS):
            return False
        return path.startswith("/intranet/")
