"""Whether a text is about what a note is about, going by the words that they share.

The score is BM25, in units of a word that only one note has, so that it means the same for any number of
notes. A note also needs some of the text's words in its title, tags or symptoms. Without that, any long text
finds one.
"""

from collections import Counter
from collections.abc import Collection, Sequence
from math import log

from nudges.model.rule import Note

LEAST_SCORE = 2.5
LEAST_SHARED, LEAST_SHARE = 2, 0.2  # Of the text's words, in the note's heading.
SATURATION, LENGTH_BIAS = 1.2, 0.75  # The usual constants of BM25.
MOST_WORDS = 300  # Of a note's, those that count most are kept.
LONGEST_TEXT = 4000
_COMMON = (
    "a about after again all also an and any are as at be because been before being but by can could did do "
    "does doing don for from get gets getting got had has have he her here his how i if in into is isn it "
    "its just let like ll make me more most much my need no not now of off on once one only or other our out "
    "over please re s same she should so some still such t than that the their them then there these they "
    "this those to too try up us use used using ve very want was way we were what when where which while who "
    "why will with won would you your"
)
COMMON_WORDS = frozenset(_COMMON.split())
_ENDINGS = ("ations", "ation", "ings", "ing", "ies", "ied", "es", "ed", "ly", "s", "e", "y")


def words(text: str) -> list[str]:
    """In lower case. Each run of letters and digits is one."""
    return "".join(letter if letter.isalnum() else " " for letter in text.lower()).split()


def stems(text: str) -> list[str]:
    """Those of its telling words. A stem is always how its word begins."""
    return [_stem(word) for word in words(text) if word not in COMMON_WORDS and not word.isdigit()]


def weights(texts: Sequence[Sequence[str]]) -> list[dict[str, int]]:
    """For the stems of each of a project's notes, what each stem adds to a score."""

    def rarity(having: int) -> float:
        return log(1 + (len(texts) - having + 0.5) / (having + 0.5))

    counts = [Counter(text) for text in texts]
    having = Counter(stem for count in counts for stem in count)
    usual_length = sum(map(len, texts)) / max(1, len(texts)) or 1
    found = []
    for text, count in zip(texts, counts, strict=True):
        damping = SATURATION * (1 - LENGTH_BIAS + LENGTH_BIAS * len(text) / usual_length)
        each = {
            stem: round(100 * rarity(having[stem]) / rarity(1) * times * (SATURATION + 1) / (times + damping))
            for stem, times in count.items()
        }
        found.append(dict(sorted(each.items(), key=lambda pair: -pair[1])[:MOST_WORDS]))
    return found


def score(note: Note, asked: Collection[str]) -> float:
    return sum(note.weights.get(stem, 0) for stem in asked) / 100


def clear_score(note: Note, asked: Collection[str], least_share: float = LEAST_SHARE) -> float:
    """The score for these distinct stems if they clearly concern the note, and else 0."""
    shared = sum(stem in asked for stem in note.heading)
    if shared < max(LEAST_SHARED, least_share * len(asked)):
        return 0
    found = score(note, asked)
    # A short title may have too few words to reach the score, even where the text has them all.
    return found if found >= LEAST_SCORE or shared == len(note.heading) else 0


def _stem(word: str) -> str:
    for ending in _ENDINGS:
        if word.endswith(ending) and len(word) - len(ending) >= 3 and not word.endswith("ss"):
            word = word.removesuffix(ending)
            # The last letter is doubled for the ending in `running`, and not in `calling`.
            is_doubled = ending in ("ing", "ed") and word[-1] == word[-2] and word[-1] not in "lsfz"
            return word[:-1] if is_doubled else word
    return word
