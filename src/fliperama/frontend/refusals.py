"""The HTTP status and the message for each reason of refusal."""

from fliperama.contracts.game import translatable
from fliperama.contracts.messages import Reason
from fliperama.contracts.name_problems import NAME_PROBLEMS

REFUSALS = {
    **{reason: (400, message) for reason, message in NAME_PROBLEMS.items()},
    Reason.BAD_OPTIONS: (
        400,
        translatable("The game does not offer those options. Choose again."),
    ),
    Reason.LOCKED: (
        403,
        translatable("That is still locked. Win the stage before it first."),
    ),
    Reason.NO_SUCH_GAME: (404, translatable("This arcade does not have that game.")),
    Reason.NO_SUCH_MATCH: (
        404,
        translatable("You have no match at this address. If you played it, log in as that player."),
    ),
    Reason.NO_SUCH_ROOM: (
        404,
        translatable("Nothing has that code. Check it with the host: a room may have closed."),
    ),
    Reason.NOT_HOST: (403, translatable("Only the host of the room can do that.")),
    Reason.NOT_SEATED: (403, translatable("You have no seat in this room. Join it first.")),
    Reason.ROOM_BUSY: (
        409,
        translatable("A match is under way in this room. Wait for it to end."),
    ),
    Reason.ROOM_FULL: (
        409,
        translatable("This room is full. You can watch, or wait your turn."),
    ),
    Reason.SEATS_EMPTY: (
        409,
        translatable("A seat is still empty. Wait for another player."),
    ),
    Reason.TOO_FAST: (429, translatable("Too many requests. Wait a minute and try again.")),
    Reason.TOO_MANY_ROOMS: (
        409,
        translatable("You have too many rooms and matches open. Leave one of them first."),
    ),
    Reason.NOT_ALLOWED: (
        403,
        translatable("Your role in this arcade does not allow that. Ask an admin."),
    ),
    Reason.BANNED: (
        403,
        translatable("You are banned from this arcade. Ask an admin to lift the ban."),
    ),
    Reason.LOGIN_NEEDED: (
        403,
        translatable("This arcade does not admit guests. Log in or register first."),
    ),
    Reason.NO_SUCH_PLAYER: (
        404,
        translatable("No player has that name. Check the spelling."),
    ),
    Reason.NOT_IN_ROOM: (403, translatable("You are not in this room. Enter it first.")),
    Reason.REMOVED: (403, translatable("The host has removed you from this room.")),
    Reason.BLOCKED: (
        403,
        translatable("That player is not taking messages or invitations from you."),
    ),
    Reason.BLOCKED_BY_YOU: (
        403,
        translatable("You have blocked that player. Unblock them under “Muted and blocked” first."),
    ),
    Reason.BLOCKED_BY_HOST: (
        403,
        translatable("The host is not letting you into this room. Choose another one."),
    ),
    Reason.YOURSELF: (400, translatable("That is you. Choose another player.")),
    Reason.NO_SUCH_INVITATION: (
        404,
        translatable("That invitation has expired, was cancelled or was already answered."),
    ),
    Reason.NO_SUCH_MESSAGE: (
        404,
        translatable("That message is gone, or is not yours to see."),
    ),
    Reason.NO_SUCH_CONVERSATION: (
        404,
        translatable("You are not part of that conversation."),
    ),
    Reason.MESSAGE_LENGTH: (
        400,
        translatable("A message has 1 to 500 characters. Shorten it and send it again."),
    ),
    Reason.TOO_MANY: (409, translatable("That list is full. Remove someone from it first.")),
    Reason.RATED: (
        409,
        translatable("A rated match has no AI in it. Make the room casual, or take the AI out."),
    ),
    Reason.ASSISTED: (
        409,
        translatable("A rated match has no assists. Make the room casual, or turn them off."),
    ),
    Reason.BAD_TOKEN: (
        401,
        translatable("This needs a valid token. Make one in your settings."),
    ),
    Reason.SIGN_ON_ONLY: (
        403,
        translatable("That needs single sign-on here. Use its button on the login page."),
    ),
    Reason.UNKNOWN_RULES: (
        409,
        translatable("A bot here has not said that it knows these rules, so it cannot play."),
    ),
    Reason.NOT_A_BOT: (
        403,
        translatable("Only a bot account can play through the API. Register one for your program."),
    ),
    Reason.NO_SUCH_TOURNAMENT: (404, translatable("No tournament is at this address.")),
    Reason.NO_SUCH_ENTRANT: (404, translatable("That entrant is not in this tournament.")),
    Reason.NO_SUCH_SERIES: (404, translatable("That match is not in this tournament.")),
    Reason.NOT_GM: (403, translatable("Only this event's GM or an admin can do that.")),
    Reason.NOT_ENTERED: (403, translatable("You are not playing in this tournament.")),
    Reason.NOT_INVITED: (403, translatable("You need an invitation to enter. Ask the GM.")),
    Reason.NOT_CALLED: (
        409,
        translatable("You have no match to play just now. Wait for a call."),
    ),
    Reason.NOT_RUNNING: (409, translatable("This tournament is not being played just now.")),
    Reason.ALREADY_ENTERED: (409, translatable("Someone on that list has already entered.")),
    Reason.ALREADY_STARTED: (
        409,
        translatable("This tournament has already started or ended."),
    ),
    Reason.BAD_PLAN: (
        400,
        translatable("Those settings do not fit this event. Check them."),
    ),
    Reason.BAD_RULING: (
        409,
        translatable("That ruling does not fit this match. Look at it again."),
    ),
    Reason.CHECK_IN_CLOSED: (409, translatable("Check-in opens an hour before the start.")),
    Reason.IN_THE_WAY: (
        409,
        translatable("A later match follows from that result. Replay that one first."),
    ),
    Reason.TOO_FEW: (
        409,
        translatable("A tournament needs two entrants, checked in if it asks for that."),
    ),
    Reason.TOURNAMENT_FULL: (409, translatable("This event has too few places left.")),
    Reason.NO_SUCH_NIGHT: (404, translatable("No night has this code. Check the big screen.")),
    Reason.NO_SUCH_ITEM: (404, translatable("The programme has no such item left. Add one.")),
    Reason.NO_SUCH_SEASON: (
        404,
        translatable("No season is at this address, or it is only for its group."),
    ),
    Reason.ITEM_OVER: (
        409,
        translatable(
            "The night has moved on, so this cannot be played again. Add an item instead."
        ),
    ),
    Reason.NIGHT_OVER: (409, translatable("This night is over.")),
    Reason.SEASON_OVER: (
        409,
        translatable("That season has ended, or has its 100 nights. Choose another."),
    ),
    Reason.TOO_MANY_NIGHTS: (
        409,
        translatable("You have 50 nights that are not over. End or cancel one first."),
    ),
    Reason.TOO_MANY_TOURNAMENTS: (
        409,
        translatable("You have 20 tournaments open. Finish or cancel one of them first."),
    ),
    Reason.NO_SUCH_MATERIAL: (
        404,
        translatable("That song was removed, or is private to its uploader and their room."),
    ),
    Reason.NO_SONGS_CHOSEN: (400, translatable("Select some songs first.")),
    Reason.NO_SUCH_UPLOAD: (
        404,
        translatable("That upload has expired. Add the files again."),
    ),
    Reason.PRIVATE_MATERIAL: (
        403,
        translatable("That song is private, so only its uploader can bring it to other people."),
    ),
    Reason.NOT_YOUR_SONG: (
        403,
        translatable("Only its uploader can do that with a song, and an admin once it is public."),
    ),
    Reason.BAD_TITLE: (400, translatable("Give the song a title of up to 200 characters.")),
    Reason.BAD_TUNING: (
        400,
        translatable("Use an offset of up to 2,000 ms, and 30 to 400 BPM or 4 to 200 taps."),
    ),
    Reason.BAD_UPLOAD: (
        400,
        translatable("The files did not arrive whole. Add them again."),
    ),
    Reason.UPLOAD_TOO_LARGE: (
        413,
        translatable("That is more than one upload may hold. Send it in smaller parts."),
    ),
    Reason.TOO_MANY_UPLOADS: (
        429,
        translatable("You have sent many uploads. Wait for them to finish, or try again later."),
    ),
    Reason.TOO_MANY_VERSIONS: (
        409,
        translatable("This song has 100 versions already. Remove it, then add it again."),
    ),
    Reason.OVER_QUOTA: (
        409,
        translatable("That would take you past your quota. Remove some songs, or ask an admin."),
    ),
    Reason.LIBRARY_FULL: (
        409,
        translatable("The library has no room for that. Ask an admin to make some."),
    ),
    Reason.BAD_WORD_LIST: (
        400,
        translatable("The list may have up to 20,000 characters. Shorten it."),
    ),
    Reason.NOT_YOUR_PLAYER: (
        403,
        translatable("That player is not in one of your groups or events. Ask an admin."),
    ),
    Reason.ONLY_ADMIN: (
        409,
        translatable("This is the only admin. Make another player an admin first."),
    ),
    Reason.SILENCED: (403, translatable("A GM has silenced you for a while. You can still play.")),
    Reason.CHAT_OFF: (403, translatable("Chat is turned off for now.")),
    Reason.CHAT_SLOW: (
        429,
        translatable("Chat is slowed to one message in 30 seconds. Wait a moment."),
    ),
    Reason.REMOVED_FROM_EVENT: (403, translatable("The GM has removed you from this event.")),
    Reason.EVENT_LOCKED: (
        403,
        translatable("This event is locked to those who are in. Ask the GM."),
    ),
    Reason.NO_SUCH_GROUP: (404, translatable("You have no group at this address.")),
    Reason.BAD_GROUP_NAME: (400, translatable("A group's name has 1 to 60 characters.")),
    Reason.GROUP_FULL: (
        409,
        translatable("A group may have 256 members. Make another for the rest."),
    ),
    Reason.GROUP_ARCHIVED: (409, translatable("This group is archived. Restore it first.")),
    Reason.TOO_MANY_GROUPS: (409, translatable("You may keep 100 groups. Erase an old one first.")),
    Reason.NOT_YOUR_LOGIN: (
        403,
        translatable(
            "You can give logins only to members whom you made, with no password or higher role."
        ),
    ),
    Reason.BAD_CODE: (
        404,
        translatable("That code is wrong, or no longer works. Check it and try again."),
    ),
    Reason.NO_SUCH_LINK: (
        404,
        translatable("This link has expired or was withdrawn. Ask for a new one."),
    ),
    Reason.ARCADE_CLOSED: (401, translatable("This arcade is closed to strangers. Log in first.")),
    Reason.ONLY_WATCHES: (403, translatable("This is a big screen, which can only watch.")),
    Reason.NAME_TAKEN: (409, translatable("Another player has that name. Pick a different one.")),
    Reason.BAD_LOGIN_NAME: (
        400,
        translatable("A login name has up to 24 letters, digits, spaces and . _ - '"),
    ),
    Reason.NO_ACCOUNT: (409, translatable("That player is a guest, and has no account.")),
    Reason.TOO_MANY_SCREEN_LINKS: (
        409,
        translatable("You have 100 links for big screens. Revoke one of them first."),
    ),
    Reason.STORAGE: (
        503,
        translatable("The arcade cannot use its database, or its disk is full. Tell its host."),
    ),
    Reason.UNAVAILABLE: (
        503,
        translatable("Part of the arcade is not running. Try again soon."),
    ),
}
