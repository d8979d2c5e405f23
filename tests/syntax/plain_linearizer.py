"""An oracle for the compiled linearizer: real trees, features as tuples, weights in a dict."""

import math
from collections import Counter, namedtuple

from wordorder.lm.ngram.trie import transition
from wordorder.syntax.templates import LINEARIZING
from wordorder.text.vocabulary import START_ID

Node = namedtuple("Node", "word tag position tokens lefts rights")  # children nearest first
State = namedtuple("State", "stack output unused score steps")
Shift = namedtuple("Shift", "entry tag")


def size(node):
    return node.tokens + sum(map(size, node.lefts + node.rights))


def binned(n):
    limits = [(5, abs(n)), (10, 5), (20, 10), (40, 20), (math.inf, 40)]
    return int(math.copysign(next(value for limit, value in limits if abs(n) <= limit), n))


def features(state):
    atoms = {} if state.stack else {"S0.w": "begin", "S0.p": "begin"}
    for h, node in zip(("S0", "S1"), reversed(state.stack), strict=False):
        atoms |= {f"{h}.w": node.word, f"{h}.p": node.tag}
        for side, children in (("left", node.lefts), ("right", node.rights)):
            atoms[f"{h}.{side}_children"] = len(children)
            atoms[f"{h}.{side}_tokens"] = binned(sum(map(size, children)))
            for name, child in zip((side[0], f"{side[0]}2"), reversed(children), strict=False):
                atoms |= {f"{h}{name}.w": child.word, f"{h}{name}.p": child.tag}
                atoms[f"{h}-{h}{name}"] = binned(node.position - child.position)
    if len(state.stack) > 1:
        atoms["S0-S1"] = binned(state.stack[-1].position - state.stack[-2].position)
    tokens = [("begin", "begin")] + [(w, s.tag) for s in state.output for w in s.entry.words]
    for n, (word, tag) in enumerate(tokens[::-1][:3], 1):
        atoms |= {f"w{n}": word, f"p{n}": tag}
    return [(t, *map(atoms.get, t)) for t in LINEARIZING if all(map(atoms.get, t))]


def lm_features(state, shift, trie):
    context = int(trie.state[1 + START_ID])
    for word in (word for earlier in state.output for word in earlier.entry.lm_words):
        _, context = transition(tuple(trie), context, word)
    x = transition(tuple(trie), context, shift.entry.lm_words[0])[0] / math.log(10)
    return [(bins, math.floor(-max(x, -12.5) * bins / 12.5)) for bins in (20, 10, 5, 2)]


class PlainLinearizer:
    def __init__(self, shared):
        self.shared, self.weights, self.sums, self.sentences = shared, Counter(), Counter(), 0

    def pairs(self, state, fired, action, trie):
        if not isinstance(action, Shift):
            ties = [action, f"any {action}"]
        else:
            ties = [(action.entry.words[-1], action.tag), action.tag]
            fired = fired + (lm_features(state, action, trie) if action.entry.lm_words else [])
        return [(feature, tie) for feature in fired for tie in ties[: 1 + self.shared]]

    def take(self, state, fired, action, trie, weights):
        pairs, (stack, output, unused, score, steps) = self.pairs(state, fired, action, trie), state
        if action == "left":
            stack = (*stack[:-2], stack[-1]._replace(lefts=(*stack[-1].lefts, stack[-2])))
        elif action == "right":
            stack = (*stack[:-2], stack[-2]._replace(rights=(*stack[-2].rights, stack[-1])))
        else:
            output, unused = (*output, action), unused - Counter([action.entry])
            words, position = action.entry.words, sum(len(s.entry.words) for s in output)
            stack = (*stack, Node(words[-1], action.tag, position, len(words), (), ()))
        score += sum(weights.get(pair, 0) for pair in pairs)
        return State(stack, output, unused, score, (*steps, (action, pairs)))

    def beams(self, entries, width, trie, weights):
        beam = [State((), (), Counter(entries), 0, ())]
        for _ in range(2 * len(entries) - 1):
            candidates = []
            for state in beam:
                arcs, fired = ["left", "right"] * (len(state.stack) > 1), features(state)
                shifts = [Shift(entry, tag) for entry in sorted(state.unused) for tag in entry.tags]
                candidates += (self.take(state, fired, a, trie, weights) for a in arcs + shifts)
            beam = sorted(candidates, key=lambda state: -state.score)[:width]
            yield beam

    def learn(self, entries, gold_actions, width, trie):
        gold = State((), (), Counter(entries), 0, ())
        beams = self.beams(entries, width, trie, self.weights)
        for action, beam in zip(gold_actions, beams, strict=True):
            gold = self.take(gold, features(gold), action, trie, self.weights)
            if gold not in beam:
                break
        for state, change in ((gold, 1), (beam[0], -1)):
            for pair in (pair for _, pairs in state.steps for pair in pairs):
                self.weights[pair] += change
        self.sums.update(self.weights)
        self.sentences += 1

    def last_beam(self, entries, width, trie):
        means = {pair: total / self.sentences for pair, total in self.sums.items()}
        *_, beam = self.beams(entries, width, trie, means)
        return beam
