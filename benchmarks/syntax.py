"""The linearizer on open-wsj's gold trees, in the setting where ZGen itself was measured."""

import resource
import sys
import time
from itertools import pairwise
from pathlib import Path

from measuring import Figure, Findings, Rate

import wordorder
from wordorder.corpora.open_wsj import OPEN_WSJ
from wordorder.corpora.treebanks.trees import collapsed, projective
from wordorder.syntax.linearizer import Linearizer
from wordorder.syntax.perceptron import Perceptron
from wordorder.syntax.settings import SyntaxSettings
from wordorder.systems.saved.syntax import SyntaxOrderer


def run(data: Path) -> Findings:
    pairs = zip(OPEN_WSJ.syntax.trees("train"), OPEN_WSJ.sentences("train", "bnps"), strict=False)
    trees = [projective(collapsed(*pair)) for pair in pairs]
    Linearizer.train(trees[:2], SyntaxSettings(passes=1))  # compiles, the first time

    moments, learn = [], Perceptron.learn

    def timed(*arguments):
        moments.append(time.process_time())
        return learn(*arguments)

    Perceptron.learn = timed
    linearizer, _ = Linearizer.train(trees, SyntaxSettings(dictionary=True))
    starts = [*moments[:: len(trees)], time.process_time()]
    slowest = max(end - start for start, end in pairwise(starts))

    bags, start = OPEN_WSJ.sentences("valid", "bnps", "shuffled"), time.process_time()
    found = wordorder.order_many(bags, SyntaxOrderer(linearizer), jobs=1)
    decoding = time.process_time() - start
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    megabytes = peak * (1 if sys.platform == "darwin" else 1024) / 1e6
    bleu = wordorder.bleu(found, OPEN_WSJ.sentences("valid", "bnps")).value

    yield Figure(
        f"Validation BLEU after 10 passes over {len(trees):,} trees",
        f"{bleu:.1f}",
        "",
        "35.5",
        bleu >= 35.5,
    )
    for what, seconds in {"The slowest pass": slowest, "Ordering validation": decoding}.items():
        yield Figure(what, f"{seconds:.1f} CPU seconds", "", "under 30", seconds < 30)
    yield Figure("Peak memory", f"{megabytes:.0f} MB", "", "under 1,000 MB", megabytes < 1000)
    yield Rate("linearizer trees", len(trees) / slowest)
