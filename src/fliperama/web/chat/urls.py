"""The addresses of chat and notifications."""

from django.urls import URLPattern

urlpatterns: list[URLPattern] = []
