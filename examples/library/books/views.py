from django.contrib.auth.decorators import login_required, permission_required
from django.contrib.auth.mixins import LoginRequiredMixin
from django.core.exceptions import PermissionDenied
from django.http import JsonResponse
from django.views import View
from django.views.decorators.http import require_GET, require_POST


def at_the_desk(view):
    def wrapper(request, *args, **kwargs):
        if not request.user.groups.filter(name="librarians").exists():
            raise PermissionDenied
        return view(request, *args, **kwargs)

    return wrapper


@require_GET
def catalogue(request):
    return JsonResponse({"books": []})


@require_POST
@login_required
def borrow(request, pk):
    return JsonResponse({"borrowed": pk})


@require_POST
@permission_required("books.delete_book")
def withdraw(request, pk):
    return JsonResponse({"withdrawn": pk})


@require_GET
@at_the_desk
def overdue(request):
    return JsonResponse({"loans": []})


# A mistake on purpose: the mixin must stand before View, or it never runs.
class Members(View, LoginRequiredMixin):
    def get(self, request):
        return JsonResponse({"members": []})
