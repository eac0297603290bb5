"""The addresses of big screens' links."""

from django.urls import URLPattern

urlpatterns: list[URLPattern] = []
