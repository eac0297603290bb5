"""The addresses of big screens' links. Those under `screen/` are open in a closed arcade."""

from django.urls import path

from fliperama.services.accounts.pages import screen_links

urlpatterns = [
    path("screens/", screen_links.overview, name="screen_links"),
    path("screens/withdraw/", screen_links.withdraw, name="withdraw_screen_link"),
    path("screen/leave/", screen_links.leave),
    path("screen/<slug:secret>/", screen_links.open_link, name="open_screen_link"),
]
