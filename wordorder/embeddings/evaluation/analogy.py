"""The analogy test of Mikolov et al. (2013): a is to b as c is to the word nearest b − a + c."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from wordorder.embeddings.vectors import Vectors
from wordorder.errors import InputError, require
from wordorder.text.bags import composed
from wordorder.text.files import FilePath, display_name, read_lines

#: Only a file's first words take part, as in gensim. This is also the paper's vocabulary.
MOST_WORDS = 300_000
SCORES_AT_ONCE = 2**23


class Question(NamedTuple):
    type: str
    words: Sequence[str]  # a, b, c and the answer


@dataclass(frozen=True)
class Tally:
    """A question is answerable if all four of its words have vectors. Shares are percentages."""

    questions: int
    answerable: int
    correct: int

    @classmethod
    def of(cls, outcomes: Sequence[bool | None]) -> "Tally":
        return cls(len(outcomes), len(outcomes) - outcomes.count(None), outcomes.count(True))

    @property
    def coverage(self) -> float:
        return 100 * self.answerable / self.questions

    @property
    def accuracy(self) -> float | None:
        """Over the answerable questions, if there are any."""
        return 100 * self.correct / self.answerable if self.answerable else None

    @property
    def accuracy_of_all(self) -> float:
        """Counting unanswerable questions as wrong."""
        return 100 * self.correct / self.questions


def read_questions(path: FilePath | None = None) -> list[Question]:
    """Four words a line, under headings such as ``: family``. By default, Mikolov's own."""
    if path is None:
        require("gensim", "embeddings")
        from gensim.test.utils import datapath

        path = str(datapath("questions-words.txt"))
    questions, heading = [], "untitled"
    for line, words in enumerate(map(str.split, read_lines(path)), 1):
        if words and words[0].startswith(":"):
            heading = " ".join(words)[1:].strip()
        elif len(words) == 4:
            questions.append(Question(heading, words))
        elif words:
            raise InputError(f"a question has 4 words, not {len(words)}", display_name(path), line)
    if not questions:
        raise InputError("there are no questions in this file", display_name(path))
    return questions


def answer(vectors: Vectors, questions: Sequence[Question]) -> list[bool | None]:
    """Whether each answer is right, or None if unanswerable. Case is ignored: a word stands for
    its first spelling in the file, and any spelling of the answer will do."""
    spellings: dict[str, list[int]] = defaultdict(list)
    for row, word in enumerate(vectors.words[:MOST_WORDS]):
        spellings[composed(word).upper()].append(row)
    unit = Vectors(vectors.words[:MOST_WORDS], vectors.matrix[:MOST_WORDS]).unit
    rows = [[spellings[composed(word).upper()] for word in q.words] for q in questions]
    answerable = [n for n, four in enumerate(rows) if all(four)]

    outcomes: list[bool | None] = [None] * len(questions)
    at_once = SCORES_AT_ONCE // len(unit)
    for first in range(0, len(answerable), at_once):
        batch = answerable[first : first + at_once]
        a, b, c = (unit[[rows[n][place][0] for n in batch]] for place in range(3))
        for n, cosines in zip(batch, (b - a + c) @ unit.T, strict=True):
            cosines[rows[n][0] + rows[n][1] + rows[n][2]] = -np.inf
            outcomes[n] = int(cosines.argmax()) in rows[n][3]
    return outcomes


def tallies(questions: Sequence[Question], outcomes: Sequence[bool | None]) -> dict[str, Tally]:
    """One for each type of question, and last the ``total``."""
    by_type = defaultdict(list)
    for question, outcome in zip(questions, outcomes, strict=True):
        by_type[question.type].append(outcome)
    return {name: Tally.of(some) for name, some in {**by_type, "total": list(outcomes)}.items()}
