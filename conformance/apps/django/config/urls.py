from django.conf import settings
from django.contrib import admin
from django.contrib.auth.decorators import login_required, permission_required
from django.urls import include, path, re_path

from notes import class_views, views

intranet = [
    path("status/", views.plain),
    path("help/<slug:topic>/", views.plain),
    path("directory/", views.plain),
    path("welcome/", views.opted_out),
    path("payroll/", views.for_staff),
]

urlpatterns = [
    path("", views.plain),
    path("admin/", admin.site.urls),
    path("notes/", include("notes.urls")),
    path("api/v1/", include(("notes.api.urls", "api"), namespace="v1")),
    path("intranet/", include(intranet)),
    re_path(
        r"^teams/(?P<team>[\w-]+)/",
        include(
            [
                path("", views.plain),
                path("members/<int:pk>/", login_required(views.plain)),
            ]
        ),
    ),
    re_path(r"^archive/(?P<year>[0-9]{4})/(?:page-(?P<page>\d+)/)?$", views.plain),
    re_path(r"^robots\.txt$", views.opted_out),
    path("files/<path:name>", views.signed_in),
    path("wrapped/class/", login_required(class_views.Open.as_view())),
    path("wrapped/permission/", permission_required("notes.view_note")(views.plain)),
    # The first pattern that matches wins, so the guard of the second never runs.
    path("twice/", views.plain),
    path("twice/", views.for_staff),
]

urlpatterns += [
    path(f"export/{kind}/", views.signed_in, {"kind": kind}) for kind in ("csv", "pdf")
]

REPORTS = {"daily": views.plain, "salaries": views.for_superusers}
for name, view in REPORTS.items():
    urlpatterns.append(path("reports/" + name + "/", view, name=name))

if settings.DEBUG:
    urlpatterns += [path("debug/", views.plain)]

if settings.ENABLE_PREVIEWS:
    urlpatterns.extend([path("previews/", views.plain)])
