"""Sends the browser to another page, whether a form or htmx has asked."""

from django.http import HttpResponse
from django.shortcuts import redirect
from django_htmx.http import HttpResponseClientRedirect

from fliperama.frontend.visitors import WebRequest


def redirect_page(request: WebRequest, url: str) -> HttpResponse:
    return HttpResponseClientRedirect(url) if request.htmx else redirect(url)
