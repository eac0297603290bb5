"""The addresses of single sign-on, under `/accounts/`."""

from django.urls import path

from fliperama.services.accounts.sso import pages, settings_page

urlpatterns = [
    path("login/sso/", pages.log_in, name="sso_login"),
    path("login/sso/choice/", pages.choose, name="sso_choice"),
    path("login/<slug:provider_id>/callback/", pages.come_back, name="openid_connect_callback"),
    path("settings/sso/", pages.link, name="sso_link"),
    path("admin/sso/", settings_page.edit, name="admin_sso"),
]
