"""What the pages call a chart, and what they say of a song's faults."""

from django.utils.translation import gettext as _

from fliperama.contracts.game import translatable
from fliperama.contracts.song_faults import DOUBTS, FLAWS, OMISSIONS
from fliperama.contracts.songs import ImportResult, SongDetail
from fliperama.contracts.tracks import Track

LEVELS = (translatable("Easy"), translatable("Medium"), translatable("Hard"))


def chart_name(track: Track) -> str:
    return track.name or _(LEVELS[track.level])


def full_name(track: Track) -> str:
    return f"{track.title} · {chart_name(track)}"


def flaw(finding: ImportResult) -> str:
    return _(FLAWS[finding.flaw]) % {"detail": finding.detail} if finding.flaw else ""


def doubts(detail: SongDetail) -> list[str]:
    return [_(DOUBTS[doubt]) for doubt in detail.doubts]


def omissions(detail: SongDetail) -> list[str]:
    return [_(OMISSIONS[o.what]) % {"count": o.count, "detail": o.detail} for o in detail.omissions]
