"""The addresses at which people log in by a card or by another device."""

from django.urls import URLPattern

urlpatterns: list[URLPattern] = []
