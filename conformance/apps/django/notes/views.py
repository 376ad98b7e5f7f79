from django.contrib.admin.views.decorators import staff_member_required
from django.contrib.auth import decorators as auth
from django.contrib.auth.decorators import (
    login_not_required,
    login_required,
    permission_required,
    user_passes_test,
)
from django.core.exceptions import PermissionDenied
from django.http import HttpResponse, HttpResponseForbidden, JsonResponse
from django.views.decorators.csrf import csrf_exempt
from django.views.decorators.http import require_GET, require_http_methods, require_POST

from . import guards
from .models import Note


def plain(request, **kwargs):
    return HttpResponse("handler-ran")


@login_not_required
def opted_out(request):
    return HttpResponse("handler-ran")


@login_required
def signed_in(request, **kwargs):
    return HttpResponse("handler-ran")


@auth.login_required(login_url="/elsewhere/")
@require_POST
def post_only(request):
    return HttpResponse("handler-ran")


@csrf_exempt
@require_http_methods(["GET", "PUT"])
@permission_required("notes.change_note", raise_exception=True)
def edit(request, pk):
    return HttpResponse("handler-ran")


@require_GET
@permission_required(["notes.view_note", "notes.publish_note"])
def two_permissions(request):
    return HttpResponse("handler-ran")


@staff_member_required
def for_staff(request):
    return HttpResponse("handler-ran")


@user_passes_test(lambda user: user.is_superuser)
def for_superusers(request):
    return HttpResponse("handler-ran")


def is_editor_or_staff(user):
    return user.is_staff or guards.in_group(user, "editors")


@user_passes_test(is_editor_or_staff)
def for_editors_or_staff(request):
    return HttpResponse("handler-ran")


@guards.group_required("editors")
def for_editors(request):
    return HttpResponse("handler-ran")


@guards.tidy
def oddly_named(request):
    return HttpResponse("handler-ran")


@guards.admin_required
def falsely_named(request):
    return HttpResponse("handler-ran")


def check_at_top(request):
    if not request.user.is_authenticated:
        return JsonResponse({"error": "request-refused"}, status=400)
    return HttpResponse("handler-ran")


def check_two_calls_down(request):
    guards.require_publisher(request)
    return HttpResponse("handler-ran")


def check_by_method(request):
    if request.method == "POST" and not request.user.is_staff:
        return HttpResponseForbidden()
    return HttpResponse("handler-ran")


def check_swallowed(request):
    try:
        guards.require_publisher(request)
    except PermissionDenied:
        guards.logger.info("Not a publisher")
    return HttpResponse("handler-ran")


def check_not_returned(request):
    if not request.user.is_staff:
        HttpResponseForbidden()
    return HttpResponse("handler-ran")


@require_POST
def check_after_write(request, pk):
    Note.objects.filter(pk=pk).delete()
    if not request.user.is_staff:
        raise PermissionDenied
    return HttpResponse("handler-ran")


def greeting(request):
    name = request.user.username if request.user.is_authenticated else "a guest"
    return HttpResponse(f"handler-ran for {name}")
