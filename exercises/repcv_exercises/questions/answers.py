"""Turn whatever a student passes to ``check`` into plain data, or say kindly why not."""

import math
import numbers
import re
from decimal import Decimal

import numpy as np

MAX_TEXT_LENGTH = 5000
MAX_VALUES = 2000

# A typed answer must hold one number, with any words around it, as in "SD: 0,0559 t/ha".
# The book's pages are handed these patterns and messages, so both read numbers alike.
NUMBER = r"(^[-−–—]\s*|[-−–—])?([0-9]*[.,]?[0-9]+(?:e[-+]?[0-9]+)?)"  # its minus, and its digits
ASIDES = r"^.*(?:[=≈]|:\s)(?![^(]*\))\s*|(?<=[a-z)])\^-?[0-9]"  # "Repeat 2:", a unit's "^2"
THOUSANDS = r"(?<=[0-9])[,\s](?=[0-9]{3}\b)"  # In a whole number, "1,200" can only be 1200.
CHANGES_IT = r"[<>≤≥≠±]|!=|\b(?:or|not|than|least|most|hundred|thousand|million)\b"
PERCENT = r"%|per ?cent"
NOT_A_NUMBER = "That is not one plain number. Give the number alone, in digits."
SEVERAL = "That is not one plain number, but several. If you mean a range, give its width."
NOT_WHOLE = "This question asks for a whole number."
NOT_PERCENT = "That is a percentage, not one plain number. Here the % sign does not belong."
READ_AS = "Your answer was read as {:.15g}."
NOT_FINITE = "That is NaN or infinite. Look for a missing value or a division by zero."


class Unreadable(ValueError):
    """The answer is not the kind of thing that the question asks for."""


def is_blank(answer: object) -> bool:
    """True for None, empty text, and the ``...`` that a notebook starts with."""
    if isinstance(answer, str):
        return answer.strip() in {"", "...", "…"}
    return answer is None or answer is ...


def _only_item(answer: object, wanted: str) -> object:
    """Unwrap a NumPy scalar, or a list, array or Series that holds one value."""
    if not isinstance(answer, list | tuple) and not hasattr(answer, "__array__"):
        return answer
    try:
        items = np.asarray(answer, dtype=object).ravel()
    except (TypeError, ValueError):
        raise Unreadable(f"That is a collection. This question asks for {wanted}.") from None
    if items.size != 1:
        raise Unreadable(f"You gave {items.size} values. This question asks for {wanted}.")
    return items[0]


def read_number(answer: object, asides: str) -> float:
    """Read one finite number. In text, whatever matches `asides` is passed over."""
    if isinstance(answer, tuple) and [type(part) for part in answer] == [int, int]:
        raise Unreadable(
            "Python reads a comma as two separate numbers. Write a decimal point, as in 1.5, "
            'or put the number in quotes, as in "1,5".'
        )
    value = _only_item(answer, "one number")
    if isinstance(value, str):
        text = value.strip().lower() if len(value) <= MAX_TEXT_LENGTH else ""
        found = re.findall(NUMBER, re.sub(asides, "", text))
        if len(found) != 1 or re.search(CHANGES_IT, text):
            raise Unreadable(SEVERAL if len(found) > 1 else NOT_A_NUMBER)
        [(minus, digits)] = found
        value = float(digits.replace(",", ".")) * (-1 if minus else 1)
    if callable(value):
        raise Unreadable("That is a function, not a number. Are the brackets of a call missing?")
    if isinstance(value, bool) or not isinstance(value, numbers.Real | Decimal):
        raise Unreadable(f"This question asks for a number, not {type(value).__name__}.")
    try:
        number = float(value)
    except (OverflowError, ValueError):
        raise Unreadable(NOT_FINITE) from None
    if not math.isfinite(number):
        raise Unreadable(NOT_FINITE)
    return number


def read_letter(answer: object, letters: str) -> str:
    """Read the letter of an option.

    >>> read_letter(" (b) ", "ABCD")
    'B'
    """
    value = _only_item(answer, "one letter")
    letter = value.strip().strip("().").upper() if isinstance(value, str) else ""
    if len(letter) != 1 or letter not in letters:
        raise Unreadable(f'Answer with one letter in quotes, from "A" to "{letters[-1]}".')
    return letter


def read_text(answer: object) -> str:
    """Read an answer in the student's own words."""
    if not isinstance(answer, str):
        raise Unreadable("Write your answer as text, between quotes.")
    if len(answer) > MAX_TEXT_LENGTH:
        raise Unreadable(f"Please shorten your answer to {MAX_TEXT_LENGTH:,} characters.")
    return answer.strip()


def read_array(returned: object) -> np.ndarray:
    """Read the numbers that a student's function returned. A column counts as a flat list."""
    if returned is None:
        raise Unreadable("Your function returned None. Is its return statement missing?")
    try:
        values = np.asarray(returned, dtype=float)
    except (TypeError, ValueError, OverflowError):
        raise Unreadable(
            f"Your function returned {type(returned).__name__}, which does not read as numbers. "
            "Return a list or an array of numbers."
        ) from None
    if values.size > MAX_VALUES:
        raise Unreadable(f"Your function returned {values.size:,} numbers, far more than asked.")
    if not np.isfinite(values).all():
        raise Unreadable(
            "Your function returned NaN or an infinite value. Look for an empty fold, a "
            "division by zero, or an entry that was never filled in."
        )
    return np.atleast_1d(values.squeeze())
