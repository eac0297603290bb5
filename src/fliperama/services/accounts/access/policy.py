"""The admins' choice of who may come in, and of whether the network is trusted with passwords."""

from django.db import transaction
from msgspec.structs import asdict, replace

from fliperama import bus
from fliperama.bus import handles
from fliperama.contracts.access import (
    ACCESS_TOPIC,
    AccessRules,
    ArcadeClosed,
    ChangeAccessRules,
    GetAccessRules,
)
from fliperama.contracts.accounts import Role
from fliperama.contracts.messages import Reason, Refusal
from fliperama.contracts.moderation import ModerationAction
from fliperama.services.accounts import logins
from fliperama.services.accounts.models import AccessPolicy, Login, SignOnProvider
from fliperama.services.accounts.moderation import log


def rules_of(policy: AccessPolicy) -> AccessRules:
    return AccessRules(policy.admits_guests, policy.admits_signups, policy.trusts_network)


@handles(GetAccessRules)
def get_rules(request: GetAccessRules) -> AccessRules:
    request.actor.require(Role.ADMIN)
    return rules_of(AccessPolicy.current())


@handles(ChangeAccessRules)
@transaction.atomic
def change_rules(request: ChangeAccessRules) -> AccessRules:
    request.actor.require(Role.ADMIN)
    before = rules_of(AccessPolicy.locked())
    asked = {name: getattr(request, name) for name in asdict(before)}
    after = replace(before, **{name: value for name, value in asked.items() if value is not None})
    if (after.admits_guests or after.admits_signups) and SignOnProvider.current().is_only:
        raise Refusal(Reason.SIGN_ON_ONLY)
    if after != before:
        store(after)
        log.record(ModerationAction.ACCESS_SET, request.actor.player_id)
    return after


@transaction.atomic
def store(rules: AccessRules) -> None:
    AccessPolicy.objects.filter(id=AccessPolicy.locked().id).update(**asdict(rules))
    if not rules.admits_guests:
        logins.close_sockets(Login.objects.filter(player__user=None))
        if not rules.admits_signups:
            bus.push(ACCESS_TOPIC, ArcadeClosed())
