"""A choice without its hints and explanations."""

from collections.abc import Callable
from typing import Any

from ...questions.kinds import Choice, Given, Option

RIGHT = "right"
REPLACED = "This version of the question has been replaced. The new one has a worked solution."


def retired(
    id: str,
    title: str,
    prompt: str,
    texts: dict[str, str],
    blanks: Callable[[Given], Given] = lambda given: {},
    **fields: Any,
) -> Choice:
    """`texts` has each option under its mistake's name, and `blanks` fills in its braces."""

    def options(given: Given) -> list[str | Option]:
        filled = {name: text.format(**blanks(given)) for name, text in texts.items()}
        return [
            text if name == RIGHT else Option(name, text, f"This option is wrong: “{text}”")
            for name, text in filled.items()
        ]

    return Choice(id=id, title=title, prompt=prompt, options=options, explain=REPLACED, **fields)
