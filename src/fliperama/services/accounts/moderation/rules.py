"""The whole arcade's rules for chat and names, and the check of each message against them."""

from datetime import datetime

from django.db import transaction
from django.utils import timezone
from msgspec import Struct

from fliperama.bus import handles
from fliperama.contracts.accounts import Role
from fliperama.contracts.messages import Reason, Refusal
from fliperama.contracts.moderation import (
    MAX_WORD_LIST_LENGTH,
    ArcadeRules,
    ChangeArcadeRules,
    GetArcadeRules,
    ModerationAction,
    ScreenedMessage,
    ScreenMessage,
)
from fliperama.runtime.plain_sql import select
from fliperama.services.accounts import display_names, queries
from fliperama.services.accounts.models import ModerationPolicy, Player
from fliperama.services.accounts.moderation import log, word_filter


class Silence(Struct, array_like=True):
    silenced_until: datetime


@handles(GetArcadeRules)
def get_rules(request: GetArcadeRules) -> ArcadeRules:
    request.actor.require(Role.GM)
    policy = queries.moderation_policy()
    return ArcadeRules(policy.chat, policy.names, _words(policy.filtered_words))


@handles(ChangeArcadeRules)
@transaction.atomic
def change_rules(request: ChangeArcadeRules) -> None:
    request.actor.require(Role.ADMIN)
    policy, by = ModerationPolicy.locked(), request.actor.player_id
    if request.chat and request.chat != policy.chat:
        policy.chat = request.chat
        log.record(ModerationAction.CHAT_SET, by, detail=request.chat)
    if request.names and request.names != policy.names:
        policy.names = request.names
        log.record(ModerationAction.NAMES_SET, by, detail=request.names)
        display_names.push_change()
    if request.filtered_words is not None:
        words = "".join(f"{line}\n" for line in request.filtered_words.strip().splitlines())
        if len(words) > MAX_WORD_LIST_LENGTH or "\0" in words:
            raise Refusal(Reason.BAD_WORD_LIST)
        if words != _words(policy.filtered_words):
            policy.filtered_words = None if words == _words(None) else words
            log.record(ModerationAction.FILTER_EDITED, by)
    policy.save()


@handles(ScreenMessage)
def screen_message(request: ScreenMessage) -> ScreenedMessage:
    if select(
        Silence, Player, "id = %s AND silenced_until > %s", request.author_id, timezone.now()
    ):
        raise Refusal(Reason.SILENCED)
    policy = queries.moderation_policy()
    masked = word_filter.compiled(policy.filtered_words).masked(request.text)
    return ScreenedMessage(masked, policy.chat)


def _words(edited: str | None) -> str:
    return word_filter.built_in_list() if edited is None else edited
