"""How the files of each format start, as regular expressions."""

DEMUXERS = {
    "mp3": rb"\xff[\xe2\xe3\xf2-\xf5\xfa-\xfd][\x10-\xef]",
    "aac": rb"\xff[\xf0\xf1\xf8\xf9]",
    "ogg": rb"OggS\0",
    "flac": rb"fLaC",
    "wav": rb"(?:RIFF|RF64)....WAVE",
    "aiff": rb"FORM....AIF[FC]",
    "mov": rb"\0...(?:ftyp(?!hei|mif1|avif)|moov|mdat|wide)",  # Photos use this container too.
    "matroska": rb"\x1a\x45\xdf\xa3",
    "asf": rb"\x30\x26\xb2\x75",
}
"""By FFmpeg's name for the demuxer. No other demuxer is ever used."""

OTHER_FORMATS = {
    "MIDI": rb"MThd|RIFF....RMID",
    "AVI": rb"RIFF....AVI ",
    "FLV": rb"FLV\x01",
    "MPEG": rb"\0\0\x01\xba",
    "CAF": rb"caff",
    "AU": rb"\.snd",
    "AMR": rb"#!AMR",
    "APE": rb"MAC ",
    "WavPack": rb"wvpk",
    "Wave64": rb"riff\x2e\x91",
    "XM": rb"Extended Module",
    "ZIP": rb"PK\x03\x04",
    "RAR": rb"Rar!",
    "7z": rb"7z\xbc\xaf",
}
"""By the name under which each is refused."""
