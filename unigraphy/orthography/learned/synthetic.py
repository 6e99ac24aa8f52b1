"""The six kinds of error that Pugh et al. put into clean text, one in each sentence."""

from random import Random

KINDS = ("deletion", "insertion", "transposition", "substitution", "fusing", "splitting")


def with_error(text: str, kind: str, random: Random) -> str:
    """A text that has no place for this kind of error stays as it is."""
    letters = [at for at, letter in enumerate(text) if letter != " "]
    inner = [at for at in letters if text[at + 1 : at + 2].strip()]
    spaces = [at for at, letter in enumerate(text) if letter == " "]
    places = {"deletion": inner, "transposition": inner, "fusing": spaces, "splitting": inner}.get(
        kind, letters
    )
    if not places:
        return text
    at, other = random.choice(places), text[random.choice(letters)]
    letter, following = text[at], text[at + 1 : at + 2]
    new = {
        "deletion": following,
        "insertion": other + letter + following,
        "transposition": following + letter,
        "substitution": other + following,
        "fusing": following,
        "splitting": f"{letter} {following}",
    }
    return text[:at] + new[kind] + text[at + 2 :]
