"""The text that a reader would see in HTML."""

import html
import re

# Only known names count, so that `<nome>` and `a < b` stay.
_INLINE = "a|abbr|b|big|code|em|font|i|mark|o:p|s|small|span|strike|strong|sub|sup|u|wbr"
_BLOCK = (
    "article|blockquote|body|br|button|center|dd|div|dl|dt|footer|form|h[1-6]|head|header|hr|html|"
    "img|input|label|li|link|main|meta|nav|ol|p|pre|section|table|tbody|td|tfoot|th|thead|title|tr|"
    "ul|!doctype"
)
_HIDDEN = re.compile(r"<!--.*?(?:-->|\Z)|<(script|style)[\s>].*?(?:</\1\s*>|\Z)", re.I | re.S)
_TAG = re.compile(rf"</?(?:({_INLINE})|{_BLOCK})(?:\s[^<>]*)?/?>", re.I)
# `html.unescape` also takes names without their semicolon, as in the address ?a=1&copy=2.
_ENTITY = re.compile(r"&(?:[a-zA-Z]\w{1,30}|#\d{1,7}|#[xX][\da-fA-F]{1,6});")


def without_markup(text: str) -> str:
    """Drop tags, and turn entities into their characters."""
    if "<" in text:
        text = _TAG.sub(lambda tag: "" if tag[1] else "\n", _HIDDEN.sub("", text)).strip() or text
    if "&" in text:
        text = _ENTITY.sub(lambda entity: html.unescape(entity[0]), text)
    return text
