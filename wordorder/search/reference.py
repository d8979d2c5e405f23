"""Algorithm 1 in plain Python and the paper's notation. The fast searches must equal it."""

from typing import NamedTuple

from wordorder.lm.protocol import LanguageModel, States, Word
from wordorder.search.problem import Found, Problem, Settings


class Hypothesis(NamedTuple):
    y: tuple[int, ...]  # the phrases placed so far
    R: tuple[int, ...]  # how many copies of each phrase remain
    s: float  # the log-probability of y
    h: States  # the model's state after y


def beam_search(model: LanguageModel, x: Problem, settings: Settings) -> list[list[Hypothesis]]:
    """The beams B[0] to B[M], each best first. B[m] holds hypotheses of m words."""

    def log_q(w: Word, h: States) -> float:
        return float(model.log_probs(h, [[w]])[0][0])

    M = x.length
    B: list[list[Hypothesis]] = [[] for _ in range(M + 1)]
    B[0] = [Hypothesis((), x.counts, 0.0, model.start([x.bag]))]
    for m in range(M):
        B[m] = top_k(B[m], model, x, settings)
        for y, R, s, h in B[m]:
            for i in (i for i, copies in enumerate(R) if copies):
                s_, h_ = s, h
                for w in x.phrases[i]:
                    s_ += log_q(w, h_)
                    h_ = model.advance(h_, [w])
                R_ = (*R[:i], R[i] - 1, *R[i + 1 :])
                B[m + len(x.phrases[i])].append(Hypothesis((*y, i), R_, s_, h_))
    if settings.end_of_sentence:
        B[M] = [Hypothesis(y, R, s + log_q(model.end, h), h) for y, R, s, h in B[M]]
    B[M] = top_k(B[M], model, x, settings)
    return B


def top_k(
    beam: list[Hypothesis], model: LanguageModel, x: Problem, settings: Settings
) -> list[Hypothesis]:
    """The K best by f + g. Of equals, the one that was made first wins."""
    kept: dict[object, Hypothesis] = {}
    for hypothesis in sorted(beam, key=lambda b: b.s + g(b, x), reverse=True):
        keys = model.keys(hypothesis.h) if settings.recombine else None
        # Hypotheses with the same words left and the same state have the same future.
        future = (hypothesis.R, keys[0], g(hypothesis, x)) if keys else hypothesis.y
        kept.setdefault(future, hypothesis)
        if len(kept) == settings.beam:
            break
    return list(kept.values())


def g(hypothesis: Hypothesis, x: Problem) -> float:
    """The future cost."""
    y, R, _, _ = hypothesis
    last = x.future.last[y[-1]] if y and any(R) else 0.0
    return float(x.future.remaining @ R + last)


def search(model: LanguageModel, problem: Problem, settings: Settings) -> list[Found]:
    best = beam_search(model, problem, settings)[-1][: settings.n_best]
    return [Found(hypothesis.y, hypothesis.s) for hypothesis in best]


def bytes_needed(problem: Problem, settings: Settings) -> int:
    """Roughly: the kept hypotheses, and the candidates that wait in beams ahead."""
    waiting = len(problem.phrases) * max(map(len, problem.phrases), default=0)
    each = 300 + 8 * (len(problem.phrases) + sum(problem.counts))
    return settings.beam * (problem.length + waiting) * each
