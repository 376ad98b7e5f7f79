from django.contrib.auth.decorators import (
    login_not_required,
    login_required,
    permission_required,
)
from django.contrib.auth.mixins import (
    LoginRequiredMixin,
    PermissionRequiredMixin,
    UserPassesTestMixin,
)
from django.http import HttpResponse
from django.utils.decorators import method_decorator
from django.views import View
from django.views.generic import DetailView

from .guards import GroupRequiredMixin
from .models import Note


class Open(View):
    def get(self, request):
        return HttpResponse("handler-ran")

    def post(self, request):
        return HttpResponse("handler-ran")


class MixinFirst(LoginRequiredMixin, Open):
    pass


class MixinLast(View, LoginRequiredMixin):
    """View.dispatch does not call super, so the mixin never runs."""

    def get(self, request):
        return HttpResponse("handler-ran")


class Inherited(MixinFirst):
    http_method_names = ["get", "delete"]

    def delete(self, request):
        return HttpResponse("handler-ran")


class DispatchReplaced(MixinFirst):
    """This dispatch passes over the mixin."""

    def dispatch(self, request, *args, **kwargs):
        return View.dispatch(self, request, *args, **kwargs)


class NeedsPermission(PermissionRequiredMixin, Open):
    permission_required = "notes.view_note"


class NeedsPermissions(NeedsPermission):
    permission_required = ("notes.view_note", "notes.change_note")


class PassesTest(LoginRequiredMixin, UserPassesTestMixin, Open):
    def test_func(self):
        return self.request.user.is_staff


class ForEditors(GroupRequiredMixin, Open):
    group = "editors"


@method_decorator(login_required, name="dispatch")
class DecoratedDispatch(Open):
    pass


@method_decorator([login_required, permission_required("notes.add_note")], name="post")
class DecoratedPost(Open):
    pass


class DecoratedMethod(Open):
    @method_decorator(permission_required("notes.delete_note"))
    def delete(self, request):
        return HttpResponse("handler-ran")


@method_decorator(login_not_required, name="dispatch")
class OptedOut(Open):
    pass


class OptedOutOnGet(View):
    """The middleware reads only what is set on dispatch, so this opts out of nothing."""

    @method_decorator(login_not_required)
    def get(self, request):
        return HttpResponse("handler-ran")


class NoteDetail(LoginRequiredMixin, DetailView):
    model = Note

    def render_to_response(self, context):
        return HttpResponse(context["note"].title)
