"""Finds a small grammar for sequences of symbols, where size is the number of symbols in all bodies."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from graphlib import TopologicalSorter
from itertools import chain

from energy_ls.gl.deinline.pairing import replace_pairs
from energy_ls.gl.deinline.parsing import Phrases

_ROUNDS = 3


@dataclass(frozen=True, slots=True)
class Grammar:
    """`tops` has a body for each sequence. A rule comes after the rules that it uses."""

    tops: list[list[int]]
    rules: dict[int, list[int]]

    @property
    def size(self) -> int:
        return sum(map(len, chain(self.tops, self.rules.values())))


def find_grammar(sequences: Sequence[Sequence[int]], first_rule: int) -> Grammar:
    """Symbols count from 0 and stay below `first_rule`.

    Pairing is greedy, and cuts one phrase in different places. Parsing everything again with the phrases that it
    found mends that, and shows new pairs.
    """
    best = _pruned(_paired(_with_shared_sequences(sequences, first_rule), first_rule))
    for _ in range(_ROUNDS):
        candidate = _pruned(_paired(_pruned(_parsed_again(best, sequences)), first_rule))
        if candidate.size >= best.size:
            break
        best = candidate
    return best


def _with_shared_sequences(sequences: Sequence[Sequence[int]], first_rule: int) -> Grammar:
    """Most frames repeat another one whole, and need not be searched again."""
    counts = Counter(map(tuple, sequences))
    repeated = (each for each, count in counts.items() if count > 1 and len(each) > 1)
    rules = {each: rule for rule, each in enumerate(repeated, first_rule)}
    tops = [[rules[each]] if each in rules else list(each) for each in map(tuple, sequences)]
    return Grammar(tops, {rule: list(each) for each, rule in rules.items()})


def _paired(grammar: Grammar, first_rule: int) -> Grammar:
    unused = max(grammar.rules, default=first_rule - 1) + 1
    bodies, pairs = replace_pairs([*grammar.tops, *grammar.rules.values()], unused)
    count = len(grammar.tops)
    return _ordered(bodies[:count], dict(zip(grammar.rules, bodies[count:], strict=True)) | pairs)


def _parsed_again(grammar: Grammar, sequences: Sequence[Sequence[int]]) -> Grammar:
    expansions: dict[int, list[int]] = {}
    for rule, body in grammar.rules.items():
        expansions[rule] = _substituted(body, expansions)
    phrases = Phrases(expansions)
    parses = {each: phrases.shortest(each, len(each)) for each in set(map(tuple, sequences))}
    rules = {rule: phrases.shortest(text, len(text) - 1) for rule, text in expansions.items()}
    return _ordered([parses[tuple(each)] for each in sequences], rules)


def _pruned(grammar: Grammar) -> Grammar:
    """Write out the rules that save nothing, and drop those that nothing uses."""
    uses = Counter(chain.from_iterable(grammar.tops))
    for rule, body in reversed(grammar.rules.items()):
        if uses[rule]:
            uses.update(body)
    # Rules that are used once go first: they lengthen their user, which may be what makes that one worth keeping.
    grammar = _without(grammar, uses, lambda count, length: count == 1)
    return _without(grammar, uses, lambda count, length: count * length <= count + length)


def _without(grammar: Grammar, uses: Mapping[int, int], is_useless: Callable[[int, int], bool]) -> Grammar:
    kept: dict[int, list[int]] = {}
    dropped: dict[int, list[int]] = {}
    for rule, body in grammar.rules.items():
        if uses[rule]:
            written = _substituted(body, dropped)
            (dropped if is_useless(uses[rule], len(written)) else kept)[rule] = written
    return Grammar([_substituted(top, dropped) for top in grammar.tops], kept)


def _substituted(body: Iterable[int], replacements: Mapping[int, list[int]]) -> list[int]:
    return [each for symbol in body for each in replacements.get(symbol, (symbol,))]


def _ordered(tops: list[list[int]], rules: dict[int, list[int]]) -> Grammar:
    used = {rule: [symbol for symbol in body if symbol in rules] for rule, body in rules.items()}
    return Grammar(tops, {rule: rules[rule] for rule in TopologicalSorter(used).static_order()})
