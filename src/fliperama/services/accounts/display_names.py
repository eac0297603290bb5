"""What players are called: the rules for such a name, and how namesakes are told apart."""

import re
import unicodedata
from collections import Counter
from collections.abc import Collection
from functools import lru_cache
from uuid import UUID

from django.db import transaction
from django.db.models import Max

from fliperama import bus
from fliperama.bus import handles
from fliperama.contracts.accounts import (
    MAX_NAME_LENGTH,
    NAMES_TOPIC,
    ChooseName,
    NameRule,
    NamesChanged,
    Role,
)
from fliperama.contracts.messages import Reason, Refusal
from fliperama.contracts.text import TO_LATIN, folded, skeleton, tidy_name
from fliperama.runtime.locks import advisory_lock
from fliperama.services.accounts import limits, names, queries
from fliperama.services.accounts.models import Player
from fliperama.services.accounts.moderation import word_filter
from fliperama.services.accounts.queries import Profile

STAFF_WORDS = {
    "adm", "admin", "administrator", "administrador", "administradora", "fliperama", "gamemaster",
    "gm", "moderator", "moderador", "moderadora", "prof", "professor", "professora", "staff",
    "teacher",
}  # fmt: skip
BOT_MARK = re.compile(r"[^\w\s]\s*b\W*[o0]\W*t\s*[^\w\s]")
MADE_UP_MARK = re.compile(r"#\s*\d")
DIRECTION_CONTROLS = re.compile("[\u200e\u200f\u061c\u202a-\u202e\u2066-\u2069]")
MAX_MARKS_IN_A_ROW = 4
"""More would be a stack of accents that covers the lines above."""

_key = lru_cache(maxsize=4096)(skeleton)


def clean(typed: str, by_staff: bool = False) -> str:
    """The name as it is stored, or a `Refusal`. Staff may give one that the filter would not."""
    name = tidy_name(
        unicodedata.normalize("NFC", DIRECTION_CONTROLS.sub("", typed)), MAX_NAME_LENGTH
    )
    plain = folded(name).translate(TO_LATIN)
    classes = "".join(unicodedata.category(character)[0] for character in name)
    has_stack = "M" * (MAX_MARKS_IN_A_ROW + 1) in classes
    if not name or not _visible(name) or has_stack or _has_brackets(plain):
        raise Refusal(Reason.BAD_NAME)
    if MADE_UP_MARK.search(plain):
        raise Refusal(Reason.BAD_NAME)
    if BOT_MARK.search(plain) or names.name_key(name) in names.RESERVED_KEYS:
        raise Refusal(Reason.NAME_RESERVED)
    if not by_staff:
        check_words(name)
    return name


def check_words(name: str) -> None:
    """Refuse a name that passes for staff, or that the word filter finds something in."""
    words = {*map(skeleton, re.split(r"[\W\d_]+", folded(name))), skeleton(name)}
    if words & STAFF_WORDS:
        raise Refusal(Reason.NAME_RESERVED)
    if word_filter.compiled(queries.moderation_policy().filtered_words).finds(name):
        raise Refusal(Reason.NAME_FILTERED)


@transaction.atomic(savepoint=False)
def assign(player: Player, name: str, *, is_approved: bool = False, is_new: bool = False) -> None:
    """Store a name from `clean`, or an empty one. A player who `is_new` is on no page yet."""
    key = skeleton(name) or name
    if key != player.display_key:
        advisory_lock(f"name:{key}")
        sharing = Player.objects.filter(display_key=key).exclude(display_key="")
        player.display_number = 1 + (sharing.aggregate(last=Max("display_number"))["last"] or 0)
    player.display_name, player.display_key, player.is_name_approved = name, key, is_approved
    player.save(update_fields=["display_name", "display_key", "display_number", "is_name_approved"])
    if not is_new or strictest() is NameRule.APPROVED:  # Staff have a list of those who wait.
        push_change()


def push_change() -> None:
    bus.push(NAMES_TOPIC, NamesChanged())


@handles(ChooseName)
@transaction.atomic
def choose_name(request: ChooseName) -> None:
    actor, is_staff = request.actor, request.actor.role >= Role.GM
    name = clean(request.display_name, is_staff) if request.display_name.strip() else ""
    player = Player.objects.select_for_update().filter(id=actor.player_id).first()
    if player is None or name == player.display_name:
        return
    if player.is_name_held:
        raise Refusal(Reason.NAME_HELD)
    limits.RENAMES_PER_PLAYER.spend(player.id)
    assign(player, name, is_approved=is_staff)


def shown_together(player_ids: Collection[UUID], rule: NameRule) -> dict[UUID, str]:
    """A display name gets its number beside another like it, and wherever staff have that name."""
    found, rule = queries.profiles(player_ids), strictest(rule)
    shown = {who.id: who.name if is_shown(who, rule) else who.made_up_name for who in found}
    if named := [who for who in found if who.display_name and is_shown(who, rule)]:
        counts, staff = Counter(map(_key, shown.values())), queries.staff()
        reserved = {_key(name) for who in staff for name in (who.name, who.unique_name)}
        for who in named:
            key = _key(who.name)
            is_numbered = counts[key] > 1 or (key in reserved and not who.is_staff)
            if is_numbered and who.display_name != who.guest_name:
                numbered = f"{who.display_name} [{who.display_number}]"
                shown[who.id] = names.labelled(numbered, bool(who.is_bot))
    return shown


def unique_names(player_ids: Collection[UUID], rule: NameRule) -> dict[UUID, str]:
    """A login name is not what a GM approves or replaces, so it shows only where none has to."""
    rule = strictest(rule)

    def unique_name(who: Profile) -> str:
        is_unchecked = rule is not NameRule.ANY and who.display_name and not who.is_staff
        is_hidden = who.is_name_held or is_unchecked or not is_shown(who, rule)
        return who.made_up_name if is_hidden else who.unique_name

    return {who.id: unique_name(who) for who in queries.profiles(player_ids)}


def strictest(rule: NameRule = NameRule.ANY) -> NameRule:
    """The stricter of this rule and the arcade's."""
    return max(rule, queries.moderation_policy().names, key=list(NameRule).index)


def is_shown(who: Profile, rule: NameRule) -> bool:
    """Whether others see the player's own name."""
    if who.is_banned:
        return False
    if rule is NameRule.ANY or who.is_staff:
        return True
    return rule is NameRule.APPROVED and who.is_name_approved


def _visible(name: str) -> bool:
    return bool(skeleton(name)) or all(unicodedata.category(c)[0] in "PZ" for c in name)


def _has_brackets(name: str) -> bool:
    """Square brackets mark bots and numbers. Of all that look like them, round ones are allowed."""
    kinds = (unicodedata.category(character) for character in name if character not in "()")
    return not {"Ps", "Pe"}.isdisjoint(kinds)
