"""Why a name can be refused, in the words of every form that asks for one."""

from fliperama.contracts.game import translatable
from fliperama.contracts.messages import Reason

NAME_PROBLEMS = {
    Reason.BAD_NAME: translatable(
        "A name has up to 60 characters, and no square brackets or # before a number."
    ),
    Reason.NAME_RESERVED: translatable("That name could pass for staff or a bot. Pick another."),
    Reason.NAME_FILTERED: translatable(
        "That name has a word that this arcade does not allow. Pick another."
    ),
    Reason.NAME_HELD: translatable("A GM has set your name. Ask them to change it."),
}
