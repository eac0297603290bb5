"""The URLs under `/accounts/`."""

from allauth.account import views
from django.urls import include, path
from django.views.generic import TemplateView

from fliperama.services.accounts import avatars
from fliperama.services.accounts.pages import (
    admin,
    api_tokens,
    email,
    login,
    merge_guest,
    password_reset,
    personal_data,
    profile,
    security,
    setup,
)

urlpatterns = [
    path("signup/", login.sign_up, name="account_signup"),
    path("login/", login.log_in, name="account_login"),
    path("login/code/", login.ask_for_code, name="mfa_authenticate"),
    path("merge/", merge_guest.offer, name="merge_guest"),
    path("logout/", login.log_out, name="account_logout"),
    path("inactive/", views.account_inactive, name="account_inactive"),
    path("reset/", password_reset.request_link, name="account_reset_password"),
    path("reset/<uidb64>/<token>/", password_reset.choose_password, name="reset_password"),
    path("setup/<slug:token>/", setup.first_admin),
    path("profile/", profile.profile, name="profile"),
    path("profile/name/", profile.rename, name="rename"),
    path("profile/display-name/", profile.choose_name, name="choose_name"),
    path("profile/avatar/", profile.choose_avatar, name="choose_avatar"),
    path("profile/picture/", profile.upload_avatar, name="upload_avatar"),
    path("pictures/<slug:digest>.webp", avatars.serve_upload),
    path("settings/", security.overview, name="settings"),
    path("settings/password/", security.change_password, name="change_password"),
    path("settings/email/", email.change, name="change_email"),
    path("confirm/<token>/", email.confirm, name="confirm_email"),
    path("settings/totp/", security.switch_totp, name="switch_totp"),
    path("settings/recovery-codes/", security.renew_recovery_codes, name="recovery_codes"),
    path("settings/logins/", security.end_logins, name="end_logins"),
    path("settings/data/", personal_data.download, name="download_data"),
    path("settings/delete/", personal_data.delete, name="delete_account"),
    path("tokens/", api_tokens.overview, name="tokens"),
    path("tokens/revoke/", api_tokens.revoke, name="revoke_token"),
    path("tokens/bot/", api_tokens.become_bot, name="become_bot"),
    path("deleted/", TemplateView.as_view(template_name="account/deleted.html"), name="deleted"),
    path("admin/", admin.overview, name="admin"),
    path("admin/add/", admin.add, name="add_account"),
    path("admin/<uuid:player_id>/", admin.manage, name="manage_player"),
    path("", include("fliperama.services.accounts.access.urls")),
    path("", include("fliperama.services.accounts.hosting.urls")),
    path("", include("fliperama.services.accounts.sso.urls")),
    path("", include("fliperama.services.accounts.groups.urls")),
    path("", include("fliperama.services.accounts.invitations.urls")),
]
