"""What Download my data says about other people."""

from fliperama.services.accounts import players
from fliperama.services.accounts.models import Player
from tests.services.stats.results import member, played
from tests.web.visitors import befriend, invite, open_room, private_chat, set_mute_state


def test_the_export_tells_friends_from_requests_and_names_everyone(database):
    ana, friend, asked, asking, gone = map(member, ("Ana", "Bia", "Caio", "Dora", "Gone"))
    for one, other in ((ana, friend), (friend, ana), (ana, asked), (asking, ana)):
        befriend(one, other)
    played(ana.actor, gone.actor)
    players.delete(Player.objects.get(id=gone.actor.player_id))
    ana.post(f"{private_chat(friend)}send/", {"text": "hi"})
    invite(ana, open_room(ana), friend)
    set_mute_state(ana, asked, "muted")
    data = ana.post("/accounts/settings/data/").json()
    lobby, chat = data["lobby"], data["chat"]

    def names(rows, field):
        return [row[f"{field}_name"] for row in rows]

    assert lobby["friends"] == [{"other_id": str(friend.actor.player_id), "other_name": "Bia"}]
    assert names(lobby["friend_requests_sent"], "other") == ["Caio"]
    assert names(lobby["friend_requests_received"], "other") == ["Dora"]
    assert names(lobby["invitations"], "host") + names(lobby["invitations"], "guest") == [
        "Ana",
        "Bia",
    ]
    assert names(chat["messages"], "author") + names(chat["messages"], "recipient") == [
        "Ana",
        "Bia",
    ]
    assert names(chat["muted"], "other") == ["Caio"]
    assert names(chat["notifications"], "sender") == ["Dora"]
    (match,) = data["stats"]["matches"]
    assert names(match["fixture"]["occupants"], "player") == ["Ana", "Deleted player"]
