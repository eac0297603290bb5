"""The page, after a login, that offers to merge the guest who was using the browser."""

from django.http import HttpResponse, HttpResponseRedirect
from django.shortcuts import render
from django.utils.http import url_has_allowed_host_and_scheme

from fliperama.services.accounts import avatars, merging
from fliperama.services.accounts.pages.decorators import AccountRequest, for_users


@for_users
def offer(request: AccountRequest) -> HttpResponse:
    guest = merging.mergeable_guest(request.session, request.player)
    if guest and request.method != "POST":
        context = {"guest": guest, "avatar_url": avatars.url_of(avatars.chosen_by(guest))}
        return render(request, "account/merge.html", context)
    if guest and request.POST.get("merge") == str(guest.id):  # Only the guest that the page named.
        merging.merge(guest, request.player)
    destination = request.GET.get("next", "")
    is_safe = url_has_allowed_host_and_scheme(destination, request.get_host())
    return HttpResponseRedirect(destination if is_safe else "/")
