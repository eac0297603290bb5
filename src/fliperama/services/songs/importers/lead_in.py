"""Tells how much more silence other games play at the start of an MP3 than we do."""

from dataclasses import dataclass
from pathlib import Path

from fliperama.contracts.song_faults import BadSong
from fliperama.services.songs.analysis.mp3_header import DECODER_DELAY, samples_per_frame


@dataclass(frozen=True)
class LeadIn:
    """How much silence each game plays before the first sample that a browser decodes.

    A chart's times count from the start of that silence.
    """

    stepmania_ms: float = 0
    osu_ms: float = 0


NO_LEAD_IN = LeadIn()


def lead_in_of(path: Path) -> LeadIn:
    """StepMania trims nothing, and plays any header but "Xing" as a frame of silence.

    osu! trims as browsers do, except that it trims nothing where the stated delay is 0.
    A file that cannot be read has no lead-in. Decoding it will say what is wrong.
    """
    # Imported here because it needs NumPy, which is slow to load and no use to a lone chart.
    from fliperama.services.songs.analysis.decoder import open_decoder

    try:
        with open_decoder(path) as decoder:
            header, rate, trimmed = decoder.mp3_header, decoder.rate, decoder.trimmed
            is_header_played = decoder.plays_mp3_header
    except BadSong:
        return NO_LEAD_IN
    if header is None:
        return NO_LEAD_IN
    frame = samples_per_frame(rate)
    trimmed -= frame * is_header_played
    stepmania = trimmed + (0 if header.tag == b"Xing" else frame)
    osu = trimmed - (header.delay + DECODER_DELAY if header.delay else 0)
    return LeadIn(stepmania * 1000 / rate, osu * 1000 / rate)
