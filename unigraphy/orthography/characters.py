"""Characters that mean the same under every profile: the kinds of apostrophe, and those that do not show."""

APOSTROPHES = "'’‘‛´`′＇"
LETTER_APOSTROPHES = "ʼʻʽʹꞌ"
"""Unicode counts these as letters, so they are always part of a word."""
ANY_APOSTROPHE = APOSTROPHES + LETTER_APOSTROPHES

SHAPING = "\N{ZERO WIDTH NON-JOINER}\N{ZERO WIDTH JOINER}"
INVISIBLE = (
    "\N{SOFT HYPHEN}\N{COMBINING GRAPHEME JOINER}\N{ZERO WIDTH SPACE}\N{WORD JOINER}\N{BYTE ORDER MARK}"
    "\u061c\u200e\u200f\u202a\u202b\u202c\u202d\u202e\u2066\u2067\u2068\u2069"  # the direction of writing
    + SHAPING
)
SHAPED_SCRIPTS = range(0x0600, 0x0E00)
"""From Arabic to Sinhala. There the two `SHAPING` characters are part of the spelling."""
UNSPACED_SCRIPTS = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff"
"""Thai, Lao, Burmese and Khmer, in which a zero-width space stands between words."""

ONE_APOSTROPHE = str.maketrans(dict.fromkeys(ANY_APOSTROPHE, "'"))
