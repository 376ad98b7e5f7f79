from django.urls import path

from books import views

urlpatterns = [
    path("books/", views.catalogue),
    path("books/<int:pk>/borrow/", views.borrow),
    path("books/<int:pk>/withdraw/", views.withdraw),
    path("loans/overdue/", views.overdue),
    path("members/", views.Members.as_view()),
]
