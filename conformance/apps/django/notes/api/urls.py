from django.urls import include, path
from rest_framework.permissions import IsAdminUser
from rest_framework.routers import DefaultRouter, SimpleRouter

from . import views, viewsets

router = DefaultRouter()
router.register("notes", viewsets.Notes)
router.register(r"by-action", viewsets.ByAction, basename="by-action")
router.register("by-object", viewsets.ByObject, basename="by-object")
router.register("profiles", viewsets.Profiles)
for prefix, viewset in [
    ("by-model", viewsets.ByModel),
    ("by-strict-model", viewsets.ByStrictModel),
    ("by-model-or-anonymous", viewsets.ByModelOrAnonymous),
]:
    router.register(prefix, viewset, basename=prefix)

simple = SimpleRouter(trailing_slash=False)
simple.register("library", viewsets.Library, basename="library")
simple.register("jobs", viewsets.Jobs, basename="job")

urlpatterns = [
    path("", include(router.urls)),
    path("functions/default/", views.function_default),
    path("functions/staff/", views.function_staff),
    path("functions/open/", views.function_open),
    path("default/", views.Default.as_view()),
    path("from-urlconf/", views.Default.as_view(permission_classes=[IsAdminUser])),
    path("both/", views.Both.as_view()),
    path("either/", views.Either.as_view()),
    path("not-guest/", views.NotGuest.as_view()),
    path("nested/", views.Nested.as_view()),
    path("no-writes/", views.NoWrites.as_view()),
    path("from-attribute/", views.FromAttribute.as_view()),
    path("misspelt/", views.Misspelt.as_view()),
    path("no-authenticators/", views.NoAuthenticators.as_view()),
    path("decorated-handler/", views.DecoratedHandler.as_view()),
    path("checked/", views.Checked.as_view()),
    path("inbox/", views.Inbox.as_view()),
    # Only a router applies the classes that an action names, so the default applies.
    path("bound/<int:pk>/", viewsets.Notes.as_view({"post": "publish"})),
]
urlpatterns += simple.urls
