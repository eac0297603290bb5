"""What an import can report about a song: faults, omissions and warnings."""

from enum import StrEnum

from msgspec import Struct

from fliperama.contracts.game import translatable


class OmissionKind(StrEnum):
    MINES = "mines"
    LIFTS = "lifts"
    FAKES = "fakes"
    SPINNERS = "spinners"
    HOLDS = "holds"
    CHORDS = "chords"
    OTHER_MODE = "other_mode"
    BAD_CHART = "bad_chart"
    BAD_LINES = "bad_lines"
    OTHER_FORMAT = "other_format"
    NAMED_AUDIO = "named_audio"


class ChartOmission(Struct, frozen=True):
    what: OmissionKind
    count: int
    detail: str = ""


OMISSION_MESSAGES = {
    OmissionKind.MINES: translatable("Mines left out: %(count)s."),
    OmissionKind.LIFTS: translatable("Lifts left out: %(count)s."),
    OmissionKind.FAKES: translatable("Fake or skipped notes left out: %(count)s."),
    OmissionKind.SPINNERS: translatable("Spinners left out: %(count)s."),
    OmissionKind.HOLDS: translatable(
        "Holds, rolls and sliders that are taps on three lanes: %(count)s."
    ),
    OmissionKind.CHORDS: translatable("Chords that are doubles on three lanes: %(count)s."),
    OmissionKind.OTHER_MODE: translatable("Charts for %(detail)s left out: %(count)s."),
    OmissionKind.BAD_CHART: translatable(
        "The chart %(detail)s could not be read, and was left out."
    ),
    OmissionKind.BAD_LINES: translatable("Unreadable notes or timing changes left out: %(count)s."),
    OmissionKind.OTHER_FORMAT: translatable(
        "Charts in %(detail)s files are not supported, so the song is charted from its sound."
    ),
    OmissionKind.NAMED_AUDIO: translatable(
        "Its audio, %(detail)s, is missing, so the only other audio beside it is used."
    ),
}


class UnusedFiles(Struct, frozen=True):
    """The files of an upload that are neither part of a song nor refused with a cause."""

    names: tuple[str, ...] = ()
    count: int = 0
    """It is larger than the number of names if there were too many to list."""


class SongWarning(StrEnum):
    """What the uploader should check."""

    TEMPO = "tempo"
    BEAT = "beat"
    AUDIO = "audio"


WARNING_MESSAGES = {
    SongWarning.TEMPO: translatable(
        "The tempo is a guess. Listen to the clicks, and tap it in if wrong."
    ),
    SongWarning.AUDIO: translatable(
        "The notes go on well after the audio. Is it the right file, and whole?"
    ),
    SongWarning.BEAT: translatable(
        "The clicks may be on the off-beat. Listen, and tap along if so."
    ),
}


class SongFault(StrEnum):
    UNSUPPORTED = "unsupported"
    CUT_OFF = "cut_off"
    FAILED = "failed"
    OVER_LIMIT = "over_limit"
    OVER_QUOTA = "over_quota"
    NO_ROOM = "no_room"
    # Of audio.
    SILENT = "silent"
    NO_SOUND = "no_sound"
    AUDIO_FORMAT = "audio_format"
    AUDIO_CHANNELS = "audio_channels"
    AUDIO_DAMAGED = "audio_damaged"
    AUDIO_JOINED = "audio_joined"
    AUDIO_TOO_SHORT = "audio_too_short"
    AUDIO_TOO_LONG = "audio_too_long"
    TOO_SHORT_TO_CHART = "too_short_to_chart"
    NOTHING_TO_CHART = "nothing_to_chart"
    # Of charts and packs.
    NO_AUDIO = "no_audio"
    UNNAMED_AUDIO = "unnamed_audio"
    EMPTY_FILE = "empty_file"
    FILE_TOO_LARGE = "file_too_large"
    NOT_A_CHART = "not_a_chart"
    OTHER_CHART = "other_chart"
    CHART_REPLACED = "chart_replaced"
    OTHER_MODES = "other_modes"
    NO_NOTES = "no_notes"
    BAD_VALUE = "bad_value"
    EARLY_NOTES = "early_notes"
    LATE_NOTES = "late_notes"
    TOO_MANY_NOTES = "too_many_notes"
    TOO_MANY_CHARTS = "too_many_charts"
    TOO_MANY_CHANGES = "too_many_changes"
    TOO_MANY_MEASURES = "too_many_measures"
    TOO_MANY_LINES = "too_many_lines"
    TOO_MANY_TAGS = "too_many_tags"
    OTHER_ARCHIVE = "other_archive"
    ENCRYPTED = "encrypted"
    DAMAGED_ARCHIVE = "damaged_archive"
    NO_SONGS = "no_songs"
    TOO_DEEP = "too_deep"
    TOO_MANY_FILES = "too_many_files"
    TOO_MANY_SONGS = "too_many_songs"
    UNPACKS_TOO_LARGE = "unpacks_too_large"


FAULT_MESSAGES = {
    SongFault.UNSUPPORTED: translatable(
        "Its content is not supported, whatever its name. Use MP3, M4A, Ogg, FLAC, WAV or a chart."
    ),
    SongFault.FAILED: translatable("Something went wrong. Try again, or tell the arcade's host."),
    SongFault.OVER_LIMIT: translatable(
        "Reading it took too much memory, time or disk. Convert it to MP3 or Ogg, and add it alone."
    ),
    SongFault.OVER_QUOTA: translatable(
        "That would take you past your quota. Remove some songs, or ask an admin."
    ),
    SongFault.NO_ROOM: translatable("The library has no room for that. Ask an admin to make some."),
    SongFault.CUT_OFF: translatable("The file is cut off. Copy or download it again."),
    # Of audio.
    SongFault.SILENT: translatable("The audio is silent. Check that it is the right file."),
    SongFault.NO_SOUND: translatable("It has no sound track. Check that it is the right file."),
    SongFault.AUDIO_FORMAT: translatable(
        "The format %(detail)s is not supported. Convert it to MP3, M4A, Ogg, FLAC or WAV."
    ),
    SongFault.AUDIO_CHANNELS: translatable(
        "The audio has more than %(detail)s channels. Convert it to stereo."
    ),
    SongFault.AUDIO_DAMAGED: translatable("The audio is damaged. Copy or convert it again."),
    SongFault.AUDIO_JOINED: translatable(
        "The audio is several recordings joined together. Convert it, or add each by itself."
    ),
    SongFault.AUDIO_TOO_SHORT: translatable(
        "The audio is empty or too short. Check that it is the right file."
    ),
    SongFault.AUDIO_TOO_LONG: translatable(
        "The audio is longer than %(detail)s minutes. Use a shorter song."
    ),
    SongFault.TOO_SHORT_TO_CHART: translatable(
        "The audio is shorter than %(detail)s seconds. Use a longer song."
    ),
    SongFault.NOTHING_TO_CHART: translatable(
        "The audio has nothing to put notes on. Use a song with a beat."
    ),
    # Of charts and packs.
    SongFault.NO_AUDIO: translatable("Its audio, %(detail)s, is missing. Add it with the chart."),
    SongFault.UNNAMED_AUDIO: translatable(
        "The chart names no audio. Put it in a folder with one audio file, or set its name."
    ),
    SongFault.EMPTY_FILE: translatable("The file is empty. Copy or download it again."),
    SongFault.FILE_TOO_LARGE: translatable(
        "A file is larger than its limit of %(detail)s. Use a smaller one."
    ),
    SongFault.NOT_A_CHART: translatable(
        "This is not a StepMania or osu! chart. Check that it is the right file."
    ),
    SongFault.OTHER_CHART: translatable(
        "Charts in %(detail)s files are not supported. Use .sm, .ssc, .osu or the audio alone."
    ),
    SongFault.CHART_REPLACED: OMISSION_MESSAGES[OmissionKind.OTHER_FORMAT],
    SongFault.OTHER_MODES: translatable(
        "It has only %(detail)s. Use dance-single, dance-threepanel, osu! standard or mania."
    ),
    SongFault.NO_NOTES: translatable(
        "The chart has no notes to press. Add the audio alone to have it charted."
    ),
    SongFault.BAD_VALUE: translatable(
        "The chart has a missing or unreadable value at “%(detail)s”. Correct it there."
    ),
    SongFault.EARLY_NOTES: translatable(
        "Notes come more than %(detail)s seconds before the audio. Check the chart's offset."
    ),
    SongFault.LATE_NOTES: translatable(
        "The chart is longer than %(detail)s minutes. Use a shorter one."
    ),
    SongFault.TOO_MANY_NOTES: translatable(
        "It has more than %(detail)s notes. Use a shorter chart, or fewer."
    ),
    SongFault.TOO_MANY_CHARTS: translatable(
        "The song has more than %(detail)s charts. Remove some."
    ),
    SongFault.TOO_MANY_CHANGES: translatable(
        "The song has more than %(detail)s timing changes. Remove some."
    ),
    SongFault.TOO_MANY_MEASURES: translatable(
        "The chart has more than %(detail)s measures. Use a shorter one."
    ),
    SongFault.TOO_MANY_LINES: translatable(
        "The chart file has more than %(detail)s lines. Use a shorter one."
    ),
    SongFault.TOO_MANY_TAGS: translatable(
        "The chart file has more than %(detail)s tags. Remove some."
    ),
    SongFault.OTHER_ARCHIVE: translatable(
        "Archives packed with %(detail)s are not supported. Repack it as an ordinary zip."
    ),
    SongFault.ENCRYPTED: translatable("The archive has a password. Repack it without one."),
    SongFault.DAMAGED_ARCHIVE: translatable("The archive is damaged. Copy or download it again."),
    SongFault.NO_SONGS: translatable(
        "It holds no charts and no audio. Check that it is the right file."
    ),
    SongFault.TOO_DEEP: translatable("It is an archive inside two others. Unpack it first."),
    SongFault.TOO_MANY_FILES: translatable("The pack has more than %(detail)s files. Split it."),
    SongFault.TOO_MANY_SONGS: translatable(
        "Only the first %(detail)s songs were read. Add the rest separately."
    ),
    SongFault.UNPACKS_TOO_LARGE: translatable(
        "The archive unpacks to more than %(detail)s. Split it."
    ),
}


class BadSong(Exception):
    """A file that cannot become a song. `detail` is a name, a line or a limit, never a sentence."""

    def __init__(self, fault: SongFault, detail: str = "") -> None:
        super().__init__(FAULT_MESSAGES[fault] % {"detail": detail})
        self.fault = fault
        self.detail = detail
