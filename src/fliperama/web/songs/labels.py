"""What the pages say of a song's faults."""

from django.utils.translation import gettext as _

from fliperama.contracts.song_faults import FAULT_MESSAGES, OMISSION_MESSAGES, WARNING_MESSAGES
from fliperama.contracts.songs import ImportResult, SongDetail


def fault(result: ImportResult) -> str:
    return _(FAULT_MESSAGES[result.fault]) % {"detail": result.detail} if result.fault else ""


def warnings(detail: SongDetail) -> list[str]:
    return [_(WARNING_MESSAGES[warning]) for warning in detail.warnings]


def omissions(detail: SongDetail) -> list[str]:
    return [
        _(OMISSION_MESSAGES[o.what]) % {"count": o.count, "detail": o.detail}
        for o in detail.omissions
    ]
