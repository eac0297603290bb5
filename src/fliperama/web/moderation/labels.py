"""The words for moderation's choices, and for the entries of its log."""

from fliperama.contracts.accounts import NameRule
from fliperama.contracts.game import translatable
from fliperama.contracts.moderation import ChatMode, ModerationAction

CHAT_MODES = {
    ChatMode.ON: translatable("Chat on"),
    ChatMode.SLOW: translatable("Chat slowed"),
    ChatMode.OFF: translatable("Chat off"),
}
NAME_RULES = {
    NameRule.ANY: translatable("Any name"),
    NameRule.APPROVED: translatable("Approved names"),
    NameRule.MADE_UP: translatable("Made-up names"),
}
ACTIONS_ON_A_PLAYER = {
    ModerationAction.RENAMED: translatable("Renamed"),
    ModerationAction.NAME_RELEASED: translatable("Freed the name of"),
    ModerationAction.NAME_APPROVED: translatable("Approved the name of"),
    ModerationAction.SILENCED: translatable("Silenced"),
    ModerationAction.UNSILENCED: translatable("Ended the silence of"),
    ModerationAction.REMOVED: translatable("Removed from the event"),
    ModerationAction.BANNED: translatable("Banned from the arcade"),
    ModerationAction.BAN_LIFTED: translatable("Lifted the ban of"),
    ModerationAction.MESSAGE_REMOVED: translatable("Removed a message by"),
    ModerationAction.ROLE_SET: translatable("Set the role of"),
    ModerationAction.ACCOUNT_ADDED: translatable("Added the account"),
    ModerationAction.ACCOUNT_RENAMED: translatable("Renamed the account"),
    ModerationAction.RESET_LINK_MADE: translatable("Made a reset link for"),
    ModerationAction.TOTP_TURNED_OFF: translatable("Turned off two-step login for"),
    ModerationAction.PICTURE_REMOVED: translatable("Removed the picture of"),
    ModerationAction.MEMBER_REMOVED: translatable("Removed a member"),
    ModerationAction.CARD_REPLACED: translatable("Replaced the card of"),
    ModerationAction.DEVICE_LET_IN: translatable("Let a device in as"),
}
"""The player's name follows each of these."""
ACTIONS = ACTIONS_ON_A_PLAYER | {
    ModerationAction.CHAT_SET: translatable("Set the chat"),
    ModerationAction.NAMES_SET: translatable("Set the rule for names"),
    ModerationAction.LOCKED: translatable("Locked the event"),
    ModerationAction.CHEERS_ON: translatable("Turned cheers on"),
    ModerationAction.CHEERS_OFF: translatable("Turned cheers off"),
    ModerationAction.UNLOCKED: translatable("Unlocked the event"),
    ModerationAction.FILTER_EDITED: translatable("Edited the word filter"),
    ModerationAction.ACCOUNT_DELETED: translatable("Deleted an account"),
    ModerationAction.APPEARANCE_SET: translatable("Changed the arcade's appearance"),
    ModerationAction.SIGN_ON_SET: translatable("Changed the single sign-on"),
    ModerationAction.RETENTION_SET: translatable("Changed how long data is kept"),
    ModerationAction.BACKUP_FOLDER_SET: translatable("Changed the folder for backups"),
    ModerationAction.BACKUP_DOWNLOADED: translatable("Downloaded a backup"),
    ModerationAction.ACCESS_SET: translatable("Changed who may come in"),
    ModerationAction.INVITATION_MADE: translatable("Made an invitation link"),
    ModerationAction.INVITATION_WITHDRAWN: translatable("Withdrew an invitation link"),
    ModerationAction.SCREEN_LINK_MADE: translatable("Made a link for a big screen"),
    ModerationAction.SCREEN_LINK_WITHDRAWN: translatable("Withdrew a link for a big screen"),
    ModerationAction.GROUP_MADE: translatable("Made a group"),
    ModerationAction.GROUP_RENAMED: translatable("Renamed a group"),
    ModerationAction.GROUP_ARCHIVED: translatable("Archived a group"),
    ModerationAction.GROUP_RESTORED: translatable("Restored a group"),
    ModerationAction.GROUP_ERASED: translatable("Erased a group"),
    ModerationAction.MEMBERS_ADDED: translatable("Added members"),
    ModerationAction.CARDS_REPLACED: translatable("Replaced all the cards"),
}
