"""Which encoding a file is in, when people's programs save it in several."""

import re

_ENCODINGS = ("ascii", "utf-8", "utf-8-sig", "cp1252", "utf-16", "utf-16-le", "utf-16-be", "utf-32")
# What Windows-1252 makes of UTF-8's accents, quotes, emoji and byte-order mark, and of the accents
# in Excel's MS-DOS and Macintosh files. “IRMÃ” and AMANHÃ… are real text.
_GARBLED = re.compile("[ÂÃ][\xa0-ºŠš€‚ƒ„†‡ˆ‰‹‘’“•–—˜™›œ]|â€|ðŸ|ï»¿|[a-z][ÆŽ‡‚ˆƒ‹¢]")


def encoding_of(content: bytes) -> str | None:
    """Return "utf-8", "cp1252" or another name that Python knows, or None if it is not text."""
    import chardet

    found = chardet.detect(
        content, max_bytes=len(content) + 1, include_encodings=_ENCODINGS, compat_names=False
    )["encoding"]
    # `content` may be only a file's head, and ASCII there says nothing of the rest.
    return "utf-8" if found == "ascii" else found


def garbled_at(text: str) -> int | None:
    """Return where text that was taken for Windows-1252 shows that it is something else."""
    found = _GARBLED.search(text)
    return found.start() if found else None
