"""The addresses of invitation links."""

from django.urls import path

from fliperama.services.accounts.invitations import pages

urlpatterns = [
    path("invitations/", pages.manage, name="invitations"),
    path("invitation/<slug:secret>/", pages.accept),
]
