"""Students' ids and course names, as people really type them."""

import unicodedata
from functools import lru_cache

DEFAULT_COURSE = "self-study"
PLACEHOLDER = "your-id"
MAX_NAME_LENGTH = 200


def tidy(text: str) -> str:
    """One line of visible characters, with single spaces between its words."""
    spaced = " ".join(unicodedata.normalize("NFKC", text).split())
    return "".join(filter(str.isprintable, spaced)).strip()


@lru_cache(maxsize=4096)
def canonical(name: str) -> str:
    """The form in which names are compared: case and spaces do not matter."""
    return tidy(name).casefold().replace(" ", "")


def is_placeholder(student: str) -> bool:
    """True if the student has not entered an id of their own."""
    letters = "".join(filter(str.isalnum, canonical(student)))
    return letters in {"", "yourid", "youridhere", "yourstudentid", "studentid", "yourname"}


def read_name(name: object, what: str) -> str:
    """Check an id or a course name. One that was left blank becomes the empty string."""
    if name is None or name is ...:
        return ""
    text = tidy(str(name))
    if len(text) > MAX_NAME_LENGTH:
        raise ValueError(f"The {what} has {len(text)} characters. Use {MAX_NAME_LENGTH} at most.")
    return text


def read_course(course: object) -> str:
    """Check a course's name, which cannot be blank."""
    if name := read_name(course, "course name"):
        return name
    raise ValueError(f"The course name is blank. Give one, such as {DEFAULT_COURSE!r}.")
