"""The unlabelled attachment score (UAS) of a tree over words that may be out of order."""

from collections.abc import Sequence

from wordorder.text.bags import Bag, item_of_each_word


def attachment_counts(
    heads: Sequence[int], alignment: Sequence[int], gold_heads: Sequence[int], gold: Bag
) -> tuple[int, int]:
    """How many words have their true head, and how many there are. A root's head is −1.

    Output word n is true word ``alignment[n]``. An arc inside one of the `gold` phrases always
    counts as right, and an arc into a phrase is right if it reaches any of its words.
    """
    item_of, true_word = [*item_of_each_word(gold), -1], [*alignment, -1]
    right = sum(
        item_of[gold_heads[word]] in (item_of[word], item_of[true_word[head]])
        for word, head in zip(alignment, heads, strict=True)
    )
    return right, len(heads)
