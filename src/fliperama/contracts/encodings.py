"""Tells the encoding of text that users bring in files."""

import chardet

UNICODE = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32")


def encoding_of(sample: bytes, *code_pages: str) -> str:
    """Unicode, or one of the code pages. A short list makes chardet right far more often.

    Bytes that are not text count as UTF-8, and are refused by whatever parses them next.
    """
    found = chardet.detect(
        sample.rstrip(b"\0\x1a"),  # Padding, and the Ctrl-Z with which MS-DOS ends a text file.
        max_bytes=len(sample) + 1,
        prefer_superset=True,
        include_encodings=(*UNICODE, *code_pages),
        no_match_encoding=None,
    )
    return found["encoding"] or "utf-8"
