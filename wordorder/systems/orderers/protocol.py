"""What every system is: bags in, permutations with scores out."""

from collections.abc import Iterator, Sequence
from contextlib import nullcontext
from dataclasses import dataclass
from itertools import zip_longest
from typing import Any, NamedTuple, Protocol, runtime_checkable

from wordorder.errors import InputError, ModelError, check_range, warn
from wordorder.search.exact import MAX_EXACT_ITEMS
from wordorder.search.future import FUTURE_COSTS
from wordorder.text.bags import Bag, canonical_order, in_order
from wordorder.text.progress import progress

MAX_ITEMS, MAX_TOKENS = 1_000, 5_000
MAX_BEAM = 1_000_000
#: The most that the beams of one sentence may take, in bytes.
MEMORY_LIMIT = 2**30


@dataclass(frozen=True)
class Options:
    """How to search. The fields are the arguments of :func:`wordorder.order_many`."""

    beam: int = 64
    future: str | None = None
    paper: bool = False
    n_best: int = 1
    seed: int = 0
    jobs: int | None = None
    single_beam: bool = False
    exact: bool = False
    min_probability: float | None = None

    def __post_init__(self) -> None:
        check_range("the beam", self.beam, 1, MAX_BEAM)
        check_range("n-best", self.n_best, 1, MAX_BEAM)
        if self.jobs is not None:
            check_range("the number of jobs", self.jobs, 1, 1024)
        if self.future not in (None, *FUTURE_COSTS):
            names = ", ".join(FUTURE_COSTS)
            raise InputError(f"the future cost must be one of {names}, not {self.future!r}")
        if self.min_probability is not None and not 1 / MAX_BEAM <= self.min_probability <= 1:
            limits = f"from {1 / MAX_BEAM:f} to 1"
            raise InputError(f"the least probability must be {limits}, not {self.min_probability}")
        if self.exact and (self.n_best > 1 or self.single_beam):
            raise InputError("exact search gives one order, with no n-best list or single beam")


def check_memory(needed: int, beam: int, line: int) -> None:
    if needed > MEMORY_LIMIT:
        raise InputError(
            f"a beam of {beam:,} needs {needed / 2**30:.1f} GiB for this line; "
            f"the limit is {MEMORY_LIMIT / 2**30:.0f} GiB",
            line=line,
        )


class Permutation(NamedTuple):
    """The bag's item ``indices[0]`` comes first. A higher score is better.

    A system that builds a tree gives the head of each item of the output, as a place in the
    output or −1 for the root, and its tag.
    """

    indices: Sequence[int]
    score: float
    heads: Sequence[int] | None = None
    tags: Sequence[str] | None = None


@runtime_checkable
class Orderer(Protocol):
    """A system that orders bags."""

    def order(self, bags: Sequence[Bag], options: Options) -> Iterator[list[Permutation]]:
        """For each bag in turn, up to ``options.n_best`` permutations, best first.

        Bags arrive in canonical order, so nothing of the true order can leak through a tie.
        """


def check_sizes(bags: Sequence[Bag], options: Options) -> None:
    limit, search = (MAX_EXACT_ITEMS, " for exact search") if options.exact else (MAX_ITEMS, "")
    for line, bag in enumerate(bags, 1):
        if len(bag) > limit:
            cause = f"{len(bag):,} items; the limit is {limit:,} a line{search}"
            raise InputError(cause, line=line)
        if (tokens := sum(map(len, bag))) > MAX_TOKENS:
            raise InputError(f"{tokens:,} tokens; the limit is {MAX_TOKENS:,} a line", line=line)


def order_bags(
    orderer: Orderer, bags: Sequence[Bag], options: Options, bar: Any = None
) -> Iterator[list[Permutation]]:
    """The one path by which any system is asked to order anything. `bar` is the progress bar of
    any larger job."""
    if options.exact and not getattr(orderer, "can_search_exactly", False):
        raise InputError("exact search needs an n-gram model")
    check_sizes(bags, options)
    if options.n_best > options.beam:
        warn(f"a beam of {options.beam} gives at most that many orders, not {options.n_best}")
    positions = [canonical_order(bag) for bag in bags]
    canonical = [in_order(bag, places) for bag, places in zip(bags, positions, strict=True)]
    answers = zip_longest(positions, orderer.order(canonical, options))
    with progress("Ordering", len(bags), "sentences") if bar is None else nullcontext(bar) as bar:
        for line, (places, found) in enumerate(answers, 1):
            if places is None or not _are_permutations(found, len(places)):
                cause = "the model did not answer with a list of permutations of the items"
                raise ModelError(cause, line=line)
            yield [Permutation([places[i] for i in p[0]], float(p[1]), *p[2:]) for p in found]
            bar.update()


def _are_permutations(found: Any, size: int) -> bool:
    """A user's orderer may answer anything, and no word may be lost for it."""
    try:
        return bool(found) and all(sorted(p.indices) == list(range(size)) for p in found)
    except (TypeError, AttributeError):
        return False
