from django.urls import include, path

from . import class_views, views

app_name = "notes"

checks = [
    path("top/", views.check_at_top),
    path("two-calls-down/", views.check_two_calls_down),
    path("by-method/", views.check_by_method),
    path("swallowed/", views.check_swallowed),
    path("not-returned/", views.check_not_returned),
    path("after-write/<int:pk>/", views.check_after_write),
    path("greeting/", views.greeting),
]

classes = [
    path("open/", class_views.Open.as_view()),
    path("mixin-first/", class_views.MixinFirst.as_view()),
    path("mixin-last/", class_views.MixinLast.as_view()),
    path("inherited/", class_views.Inherited.as_view()),
    path("dispatch-replaced/", class_views.DispatchReplaced.as_view()),
    path("permission/", class_views.NeedsPermission.as_view()),
    path("permissions/", class_views.NeedsPermissions.as_view()),
    path(
        "permission-from-urlconf/",
        class_views.NeedsPermission.as_view(permission_required="notes.add_note"),
    ),
    path("test/", class_views.PassesTest.as_view()),
    path("editors/", class_views.ForEditors.as_view()),
    path("decorated-dispatch/", class_views.DecoratedDispatch.as_view()),
    path("decorated-post/", class_views.DecoratedPost.as_view()),
    path("decorated-method/", class_views.DecoratedMethod.as_view()),
    path("opted-out/", class_views.OptedOut.as_view()),
    path("opted-out-on-get/", class_views.OptedOutOnGet.as_view()),
]

urlpatterns = [
    path("<int:pk>/", class_views.NoteDetail.as_view()),
    path("<int:pk>/edit/", views.edit),
    path("post-only/", views.post_only),
    path("two-permissions/", views.two_permissions),
    path("staff/", views.for_staff),
    path("editors-or-staff/", views.for_editors_or_staff),
    path("editors/", views.for_editors),
    path("oddly-named/", views.oddly_named),
    path("falsely-named/", views.falsely_named),
] + [
    path("checks/", include(checks)),
    path("classes/", include(classes)),
]
