import logging
from functools import wraps

from django.contrib.auth.mixins import AccessMixin
from django.core.exceptions import PermissionDenied
from django.http import HttpResponseForbidden

logger = logging.getLogger(__name__)


def in_group(user, name):
    return user.groups.filter(name=name).exists()


def group_required(name):
    def decorate(view):
        @wraps(view)
        def wrapper(request, *args, **kwargs):
            if not in_group(request.user, name):
                return HttpResponseForbidden()
            return view(request, *args, **kwargs)

        return wrapper

    return decorate


def tidy(view):
    """This is a guard, although its name does not say so."""

    @wraps(view)
    def wrapper(request, *args, **kwargs):
        if request.user.is_staff or request.user.has_perm("notes.publish_note"):
            return view(request, *args, **kwargs)
        raise PermissionDenied

    return wrapper


def admin_required(view):
    """This only looks like a guard."""

    @wraps(view)
    def wrapper(request, *args, **kwargs):
        if not request.user.is_superuser:
            logger.info("%s is no administrator", request.user)
        return view(request, *args, **kwargs)

    return wrapper


def require_permission(user, permission):
    if not user.has_perm(permission):
        raise PermissionDenied


def require_publisher(request):
    require_permission(request.user, "notes.publish_note")


class GroupRequiredMixin(AccessMixin):
    group = None

    def dispatch(self, request, *args, **kwargs):
        if not in_group(request.user, self.group):
            return self.handle_no_permission()
        return super().dispatch(request, *args, **kwargs)
