"""The quick book runs the solutions. Here, the lab's checks must catch what students get wrong."""

import pytest
from conftest import python_cells

import wordorder


@pytest.fixture(scope="module")
def names(raw_data):
    defined = {}
    for cell in python_cells("lab"):
        if "lab.race" not in cell.source:
            exec(cell.source, defined)
    return defined


def test_a_students_own_answer_is_the_one_checked_and_used(names):
    def mine(bag, K):
        return names["solved_search"](bag, K)

    assert names["search"] is names["solved_search"]
    assert names["lab"].check_search(mine, None, "none") is mine


def test_wrong_answers_are_caught(names):
    lab, plain, with_g = names["lab"], names["solved_search"], names["solved_search_with_g"]
    with pytest.raises(wordorder.InputError, match="and the library"):
        lab.check_score(lambda words: sum(lab.step(lab.start, w)[0] for w in words), None)
    for wrong, future, cause in [
        (lambda bag, K: plain(bag, 1), "none", "searches differ"),
        (lambda bag, K: plain(bag, K + 1), "none", "searches differ"),
        (plain, "unigram", "searches differ"),
        (with_g, "none", "searches differ"),
        (lambda bag, K: plain(bag, K)[1:], "none", "is not an order"),
    ]:
        with pytest.raises(wordorder.InputError, match=cause):
            lab.check_search(wrong, None, future)
