"""Topics, and the bank that holds them."""

import difflib
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from .kinds import NAME, Question, Variant
from .markup import paragraphs, to_html
from .names import canonical


@dataclass(frozen=True, kw_only=True)
class Topic:
    """The questions of one notebook.

    Parameters
    ----------
    name : str
        The notebook's file name without its ending, such as ``"09-heritability"``.
        With the name of a built-in topic, the questions are added to that topic.
    title, introduction : str, optional
        The top of the notebook, in Markdown.
    questions : list
        `Number`, `Choice`, `Code` and `Prose` questions. If several share an id, the
        highest version is handed out, and the others stay gradeable.
    """

    name: str
    questions: Sequence[Question]
    title: str = "Exercises"
    introduction: str = ""

    def __post_init__(self) -> None:
        if not re.fullmatch(NAME, self.name):
            raise ValueError(f"Write the topic name {self.name!r} in a-z, 0-9 and hyphens.")

    @property
    def ids(self) -> list[str]:
        """The ids of the questions, in order."""
        return list(dict.fromkeys(question.id for question in self.questions))

    @property
    def needs_data(self) -> bool:
        return any(question.needs_data for question in self.questions)

    def _repr_html_(self) -> str:
        return to_html(paragraphs(f"**{self.title}**", self.introduction, ", ".join(self.ids)))


class Bank:
    """Every topic, and every version of every question."""

    def __init__(
        self, topics: Iterable[Topic], file: Path | None = None, own: Sequence[Topic] = ()
    ) -> None:
        self.file, self._own = file, {topic.name for topic in own}
        self.topics: dict[str, Topic] = {}
        self.versions: dict[str, dict[int, Question]] = {}
        self._variants: dict[tuple[str, int, str, str], Variant] = {}
        for topic in [*topics, *own]:
            self._add(topic)

    def _add(self, topic: Topic) -> None:
        for question in topic.questions:
            versions = self.versions.setdefault(question.id, {})
            if question.version in versions:
                raise ValueError(f"Two questions have the id {question.id!r}. Rename one.")
            versions[question.version] = question
        if earlier := self.topics.get(topic.name):
            topic = replace(earlier, questions=[*earlier.questions, *topic.questions])
        self.topics[topic.name] = topic

    def __getitem__(self, id: str) -> Question:
        """The current version of a question."""
        if id not in self.versions:
            near = difflib.get_close_matches(str(id), self.versions, cutoff=0.4)
            advice = f"The nearest ids are {', '.join(near)}." if near else "Try 'repeat-mean'."
            raise UnknownQuestion(f"There is no question {id!r}. {advice}")
        return self.versions[id][max(self.versions[id])]

    def variant(self, question: Question, student: str, course: str) -> Variant:
        """A student's inputs, drawn once: the same numbers are always the same object."""
        key = (question.id, question.version, canonical(student), canonical(course))
        if key not in self._variants:
            self._variants[key] = question.variant(student, course)
        return self._variants[key]

    def select(self, names: Sequence[str] | None) -> list[Topic]:
        """Topics by full name, number or word: 02-summaries, 2 or summaries. None means all."""
        if not names:
            return list(self.topics.values())
        chosen = {self._find(name) for part in names for name in part.split(",") if name}
        return [topic for name, topic in self.topics.items() if name in chosen]

    def _find(self, wanted: str) -> str:
        key = wanted.strip().lower().removesuffix(".ipynb").zfill(2)
        found = [name for name in self.topics if key in {name, *name.split("-", 1)}]
        # A built-in topic that is added later must not take the number of an instructor's.
        found = [name for name in found if name in self._own] or found
        if len(found) != 1:
            raise ValueError(
                f"{wanted!r} names no single topic. Choose from {', '.join(self.topics)}."
            )
        return found[0]


class UnknownQuestion(KeyError, ValueError):
    """A failed look-up, and a mistake in input like the library's others."""

    def __str__(self) -> str:
        return str(self.args[0])
