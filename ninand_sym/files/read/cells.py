"""What one cell's text means. A `CellError` says why it does not; the caller adds the place."""

import math
import re
from collections.abc import Collection
from decimal import Decimal
from fractions import Fraction

from ninand_sym.errors import in_words

MAX_COUNT = 10**12  # so that the sum of a whole column fits in 64 bits

STATE_WORDS = (
    ("0", "1"),
    ("no", "yes"),
    ("n", "y"),
    ("false", "true"),
    ("f", "t"),
    ("absent", "present"),
    ("off", "on"),
    ("-", "+"),
)
"""The (inactive, active) words that need no explaining, in files and in networks alike."""

UNCOMPUTED = "\0"
"""In a workbook, a formula whose result was never stored. No text file holds this character."""

_MISSING = frozenset({"", "na", "n/a", "#n/a", "<na>", "nan", "null"})
_DASHES = ("-", "\N{MINUS SIGN}", "\N{EN DASH}")
_FLAGS = {word: word == pair[1] for pair in STATE_WORDS for word in pair}
_FLAGS |= dict.fromkeys(_DASHES, False)
_NUMBER = re.compile(r"([+-]?(?:\d+[.,]?\d*|[.,]\d+)(?:[eE][+-]?\d{1,3})?)\s*(%?)")
_THOUSANDS = re.compile(r"[+-]?[1-9]\d{0,2}[.,]\d{3}")
_GROUPED = re.compile(r"[+-]?[1-9]\d{0,2}([.,'\s]\d{3})+([.,]\d+)?")
# Dec-36, 12. Dez or 1936-12-01, with a month's name in any language.
_LIKE_A_DATE = re.compile(r"(?!0\D)\d{1,4}(-|/|\. ?)\w+([-/.]\d.*|\.)?|[^\W\d]{3,}\.?[-/]\d+")
_ODDS = re.compile(
    r"(\d{1,13}) *(?:in|out of) *(\d{1,13}|\d{1,3}(?:[.,' ]\d{3}){1,4})", re.IGNORECASE
)
_RANGE = re.compile(r"([\d.,]+ *%?) *(?:[-\N{EN DASH}]|to) *([\d.,]+ *%?)")
_ROUNDING = Decimal("1e-9")  # a spreadsheet stores =0.57*100 as 56.99999999999999
_LONGEST_NUMBER = 200


class CellError(ValueError):
    """Why a cell cannot be read, as the rest of a sentence that starts with its text."""


def is_missing(text: str) -> bool:
    """Whether a cell is empty, or holds a mark such as R's `NA`."""
    return text.lower() in _MISSING


def is_value(text: str) -> bool:
    """Whether a cell looks like data, and not like a name. A lone `y` or `n` may be either."""
    if len(text) == 1 and text.isalpha():
        return False
    return text.lower() in _FLAGS or bool(_match(text) or _ODDS.fullmatch(text)) or _is_pair(text)


def is_number(text: str) -> bool:
    """Whether a cell is meant as a number, even one that is refused, such as `1 234`."""
    return bool(_match(text) or _GROUPED.fullmatch(text)) or _is_pair(text) or text == UNCOMPUTED


def is_fraction(text: str) -> bool:
    """Whether a cell is a share or a number with decimals, and could not be a count.

    >>> list(map(is_fraction, ["2.5", "60-80%", "1 in 3", "2.0", "1.234", "10-20"]))
    [True, True, True, False, False, False]
    """
    if _is_pair(text) or _ODDS.fullmatch(text):
        return True
    if not _match(last := ends(text)[1]) or _THOUSANDS.fullmatch(last):
        return False
    value = _decimal(last, "a number")
    return last.endswith("%") or abs(value - value.to_integral_value()) > min(
        _ROUNDING, abs(value) / 2
    )


def is_flag(text: str) -> bool:
    """Whether a cell is a way to write 0 or 1."""
    return text.lower() in _FLAGS or (bool(_match(text)) and _decimal(text, "0 or 1") in (0, 1))


def flag(text: str, dash_is_zero: bool = True) -> bool:
    """A 0 or 1, in digits, words or signs.

    >>> flag("Yes"), flag("-"), flag("1.0")
    (True, False, True)
    """
    if text in _DASHES and not dash_is_zero:
        raise CellError("could mean 0 or no answer, since this column also writes 0 another way")
    if not is_flag(text):
        pairs = [f"{active}/{inactive}" for inactive, active in STATE_WORDS]
        raise CellError(f"is not one of {in_words(pairs, 'or')}")
    return _FLAGS[text.lower()] if text.lower() in _FLAGS else _decimal(text, "0 or 1") == 1


def state_key(text: str) -> str | Decimal:
    """What the spellings of one state share.

    >>> state_key("Male") == state_key("male"), state_key("2") == state_key("2.0")
    (True, True)
    """
    return _decimal(text, "a state") if _match(text) else text.casefold()


def dash_means_zero(column: Collection[str]) -> bool:
    """Whether a column's dashes stand for 0. Beside `0` or `no`, they may mark gaps."""
    others = (text for text in column if text not in _DASHES)
    return "+" in column or all(flag(text) for text in others if is_flag(text))


def count(text: str) -> int:
    """A whole number that is not negative.

    >>> count("12"), count("12.0"), count("1e+05")
    (12, 12, 100000)
    """
    if _THOUSANDS.fullmatch(text):
        raise CellError("is ambiguous: write a count with no thousands separator or decimals")
    value = _decimal(text, "a count")
    whole = value.to_integral_value()
    if value < -_ROUNDING:
        raise CellError("is negative, so it is not a count")
    if abs(value - whole) > _ROUNDING or text.endswith("%"):
        raise CellError("is not a whole number, so it is not a count")
    if value > MAX_COUNT:
        raise CellError(f"is past the limit of {MAX_COUNT:,} for a count")
    return int(whole)


def pair(text: str) -> tuple[int, int]:
    """So many out of so many.

    >>> pair("30 / 36")
    (30, 36)
    """
    if not _is_pair(text):
        raise _not(text, "two counts such as 30/36")
    try:
        some, total = (count(part.strip()) for part in text.split("/"))
    except CellError as error:
        raise CellError(f"has a part that {error}") from None
    if some > total:
        raise CellError(f"counts {some} out of only {total}")
    return some, total


def probability(text: str) -> float:
    """A decimal, percentage or fraction from 0 to 1.

    >>> probability("0,85"), probability("85 %"), probability("1/4"), probability("1 in 1,000")
    (0.85, 0.85, 0.25, 0.001)
    """
    return float(exact_probability(text))


def exact_probability(text: str) -> Fraction:
    """A probability with no rounding."""
    if odds := _ODDS.fullmatch(text):
        text = odds[1] + "/" + re.sub(r"\D", "", odds[2])
    if _is_pair(text):
        some, total = pair(text)
        if not total:
            raise CellError("divides by zero")
        return Fraction(some, total)
    value = _decimal(text, "a probability")
    if -_ROUNDING < value < 1 + _ROUNDING:
        return min(max(Fraction(value), Fraction(0)), Fraction(1))
    if 1 < value <= 100 and not text.endswith("%"):
        raise CellError(f"is more than 1: for a percentage, write {text}% or {value / 100}")
    raise CellError("is not a probability: it must be from 0 to 1")


def ends(text: str) -> tuple[str, str]:
    """The ends of a range, or any other cell twice.

    >>> ends("60-80%"), ends("0.1 to 0.2"), ends("1e-5")
    (('60%', '80%'), ('0.1', '0.2'), ('1e-5', '1e-5'))
    """
    if not (found := _RANGE.fullmatch(text)):
        return text, text
    low, high = found[1].strip(), found[2]
    return low.rstrip("%") + "%" if high.endswith("%") else low, high


def probability_range(text: str) -> tuple[float, float]:
    """The ends of a range of probabilities, or a single one twice."""
    first, last = ends(text)
    try:
        low, high = probability(first), probability(last)
    except CellError as error:
        raise error if first == text else CellError(f"has an end that {error}") from None
    if low > high:
        raise CellError("is a range that runs downwards")
    return low, high


def weight(text: str, decimal_mark: str = ".") -> float:
    """A number that is not negative, or a fraction."""
    if _is_pair(text) or _ODDS.fullmatch(text):
        return probability(text)
    if not 0 <= (value := number(text, decimal_mark)) <= MAX_COUNT:
        raise CellError(f"is not a weight: it must be from 0 to {MAX_COUNT:,}")
    return value


def number(text: str, decimal_mark: str = ".") -> float:
    """A signed number. `decimal_mark` settles only what could be thousands, such as `1,234`.

    >>> number("-12,5"), number("1,234", ",")
    (-12.5, 1.234)
    """
    if _THOUSANDS.fullmatch(text) and decimal_mark not in text:
        raise CellError("is ambiguous: drop a thousands separator, or add a 0 to decimals")
    value = float(_decimal(text, "a number"))
    if math.isinf(value):
        raise CellError("is too large")
    return value


def shows_decimal_comma(text: str) -> bool:
    """Whether a cell has a comma that can only be a decimal mark."""
    return "," in text and bool(_match(text)) and not _THOUSANDS.fullmatch(text)


def _is_pair(text: str) -> bool:
    return text.count("/") == 1 and all(_match(part.strip()) for part in text.split("/"))


def _match(text: str) -> re.Match[str] | None:
    if len(text) > _LONGEST_NUMBER:
        return None
    return _NUMBER.fullmatch(text.replace("\N{MINUS SIGN}", "-"))


def _decimal(text: str, what: str) -> Decimal:
    if not (match := _match(text)):
        raise _not(text, what)
    value = Decimal(match[1].replace(",", "."))
    return value / 100 if match[2] else value


def _not(text: str, what: str) -> CellError:
    if _GROUPED.fullmatch(text):
        return CellError(f"has a thousands separator: write {what} without it")
    if _LIKE_A_DATE.fullmatch(text):
        return CellError(
            f"is not {what}: if a spreadsheet made this date of a cell such as 12/36, "
            "format the column as text and type it again"
        )
    return CellError(f"is not {what}")
