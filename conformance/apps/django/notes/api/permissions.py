from rest_framework.permissions import (
    SAFE_METHODS,
    BasePermission,
    DjangoModelPermissions,
)

from ..guards import in_group


class IsEditor(BasePermission):
    def has_permission(self, request, view):
        return in_group(request.user, "editors")


class IsGuest(BasePermission):
    def has_permission(self, request, view):
        return request.user.is_anonymous


class ReadOnly(BasePermission):
    def has_permission(self, request, view):
        return request.method in SAFE_METHODS


class IsOwner(BasePermission):
    def has_object_permission(self, request, view, obj):
        return obj.owner == request.user


class HasViewPermission(BasePermission):
    def has_permission(self, request, view):
        return request.user.has_perm(view.required_permission)


class IsSuperuser(BasePermission):
    """This only looks like a guard: DRF never calls a method of this name."""

    def has_permissions(self, request, view):
        return request.user.is_superuser


class StaffObjects(BasePermission):
    """DRF asks this only when a view fetches one object."""

    def has_object_permission(self, request, view, obj):
        return request.user.is_staff


class StrictModelPermissions(DjangoModelPermissions):
    perms_map = {
        **DjangoModelPermissions.perms_map,
        "GET": ["%(app_label)s.view_%(model_name)s"],
    }
