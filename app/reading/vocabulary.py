"""What a title or a caption suggests. None of this decides anything without the values."""

import re
import unicodedata
from collections.abc import Sequence
from functools import lru_cache

_WORD = re.compile(r"[A-Z]+(?![a-z])|[A-Z]?[a-z]+|\d+|#|[^\W\d_a-zA-Z]+")
_THINGS = (
    "sample|subject|item|point|observation|object|case|record|entry|individual|participant|patient|"
    "respondent|student|pupil|person|customer|client|user|employee|player|team|product|store|gene|"
    "probe|protein|strain|isolate|specimen|taxon|otu|plant|tree|animal|site|plot|station|country|"
    "city|state|region|county|district|company|school|brand|model"
)
_ID = re.compile(
    r"(?:.* )?(?:id|uid|uuid|identifier)(?: .*)?|#|idx|index|obs|"
    r"rows?|row ?(?:names?|number|num|no)|"
    rf"unnamed \d+|(?:s|sl|sr|serial|roll) ?(?:no|num|number|#)|(?:{_THINGS}|row) ?(?:id|no|nr|#)"
)
_MAY_BE_ID = re.compile(
    r"(?:.* )?(?:no|nr|num|number|nummer|numero|code|key|zip|#)|code? .*|serial|roll|rank|s ?n|"
    r"pid|subj|seqn?|sku|fips|entrez|trial"
)
_OLD_INDEX = re.compile(r"X(?:\.\d+)?|level_\d+")
_NAME = re.compile(rf"(?:.* )?(?:names?|nom|nome|nombre)|(?:{_THINGS})s?")
_CLASS = re.compile(
    r"(?:true |known )?(?:class|cluster|group|label|species|target|category|variety|cultivar|type)"
    r"(?: (?:label|code|id|no|number))?"
)
_MAY_BE_CLASS = re.compile(
    r"(?:.* )?(?:class(?:es)?|labels?|clusters?|group|type|segment|outcome|diagnosis)(?: .*)?|y"
)
_AXIS = re.compile(r"times?|days?|weeks?|years?|hours?|doses?|wavelengths?|depths?|species")
_NOTE = re.compile(r"notes?|comments?|remarks?")
_DISTANCE = re.compile(r"(?i)dist|dissim|diverg|\bkm\b|\bmiles\b|^d$")
_SIMILARITY = re.compile(
    r"(?i)(?<!dis)similar|identit|\bcor(?:r\b|\b|relat)|^(?:r|sim|ani|pident)$"
)
_CAPTION = re.compile(r"(?i)dist|simil|identit|matri|table|data|exercise|:")
_FORMULA = re.compile(r"NO[2xX]|CO2?|O3|SO2|PM ?\d.*")


@lru_cache(maxsize=64)
def plain(title: str) -> str:
    """In lower case with single spaces and no accents: `Sl_No.` is `sl no`."""
    if not title.isascii():
        letters = unicodedata.normalize("NFKD", title.replace("°", "o"))
        title = "".join(each for each in letters if not unicodedata.combining(each))
    return " ".join(_WORD.findall(title)).lower()


def says_id(title: str) -> bool:
    """Whether the title is an ID's: `ID#`, `Roll No`, or the tidyverse's `...1` for a blank."""
    return title == "...1" or bool(_ID.fullmatch(plain(title)))


def may_say_id(title: str, others: Sequence[str]) -> bool:
    """Whether the title may be an ID's, as `No` may. Not NO beside gases, nor X beside Y."""
    if title == "X":
        return not any(len(each) < 3 for each in others if each != title)
    if title == "i":
        return len(others) > 2
    if title == "NO" and any(map(_FORMULA.fullmatch, others)):
        return False
    return bool(_MAY_BE_ID.fullmatch(plain(title)))


def says_old_index(title: str, others: Sequence[str]) -> bool:
    """Whether R or pandas made the title up, for row numbers that were saved and read again."""
    return bool(_OLD_INDEX.fullmatch(title)) and "Y" not in others


def says_name(title: str) -> bool:
    """Whether the title is that of names, as `name`, `gene` or `country` is."""
    return bool(_NAME.fullmatch(plain(title)))


def says_class(title: str) -> bool:
    """Whether the title is that of the classes, as `class` or `species` is."""
    return bool(_CLASS.fullmatch(plain(title)))


def may_say_class(title: str) -> bool:
    """Whether the title may be that of the classes, as `Outcome` or `y` may."""
    return bool(_MAY_BE_CLASS.fullmatch(plain(title)))


def may_say_count(title: str) -> bool:
    """Whether the title may be that of a count, as `Cases` or `Students` may."""
    return says_name(title) and plain(title).endswith("s") and not plain(title).endswith("names")


def says_note(title: str) -> bool:
    """Whether the title is that of notes, as `comments` is."""
    return bool(_NOTE.fullmatch(plain(title)))


def is_corner(cell: str) -> bool:
    """Whether the cell is a usual first title: it says what the rows or the columns are."""
    return says_id(cell) or says_name(cell) or bool(_AXIS.fullmatch(plain(cell)))


def says_distance(text: str) -> bool:
    """Whether the text speaks of distances, as `dist` or `Road distances` does."""
    return bool(_DISTANCE.search(text))


def says_similarity(text: str) -> bool:
    """Whether the text speaks of similarity, as `Percent identity` does, and not of distances."""
    return bool(_SIMILARITY.search(text)) and not says_distance(text)


def is_caption(text: str) -> bool:
    """Whether a line above a matrix speaks of the matrix, and so is not an item's name."""
    return bool(_CAPTION.search(text))


def shape_of(name: str) -> str:
    """What names of one set share: `P1` and `P22` have one shape, as have `fern` and `moss`."""
    for pattern, letter in ((r"\d+", "0"), (r"[a-z]+", "a"), (r"[A-Z]+", "A")):
        name = re.sub(pattern, letter, name)
    return name
