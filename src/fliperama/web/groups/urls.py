"""The addresses under `/groups/`."""

from django.urls import URLPattern

urlpatterns: list[URLPattern] = []
