"""The addresses at which people log in by a card or by another device."""

from django.urls import path

from fliperama.services.accounts.groups import card_page, device_pages

urlpatterns = [
    path("card/", card_page.log_in, name="card_login"),
    path("device/", device_pages.wait, name="device_login"),
    path("let-in/", device_pages.let_in, name="let_in"),
]
