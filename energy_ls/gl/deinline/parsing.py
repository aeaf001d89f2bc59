"""The shortest way to write a text with a given set of phrases."""

from collections import deque
from collections.abc import Mapping, Sequence

# A run of one symbol ends in as many phrases as it is long. Trying only the longest few keeps parsing linear.
_PHRASES_TRIED = 12


class Phrases:
    """An Aho-Corasick automaton over what each rule expands to."""

    def __init__(self, expansions: Mapping[int, Sequence[int]]) -> None:
        self._edges: list[dict[int, int]] = [{}]
        whole: dict[int, tuple[int, int]] = {}
        for rule, expansion in expansions.items():
            whole.setdefault(self._insert(expansion), (len(expansion), rule))
        self._fallback = [0] * len(self._edges)
        self._endings: list[tuple[tuple[int, int], ...]] = [()] * len(self._edges)
        waiting = deque([0])
        while waiting:
            node = waiting.popleft()
            inherited = self._endings[self._fallback[node]]
            self._endings[node] = (whole[node], *inherited[: _PHRASES_TRIED - 1]) if node in whole else inherited
            for symbol, child in self._edges[node].items():
                self._fallback[child] = self._step(self._fallback[node], symbol) if node else 0
                waiting.append(child)

    def shortest(self, text: Sequence[int], longest_phrase: int) -> list[int]:
        costs, lengths, symbols = [0], [0], [0]
        node = 0
        for end, symbol in enumerate(text, 1):
            node = self._step(node, symbol)
            best, best_length, best_symbol = costs[-1], 1, symbol
            for length, rule in self._endings[node]:
                if costs[end - length] < best and length <= longest_phrase:
                    best, best_length, best_symbol = costs[end - length], length, rule
            costs.append(best + 1)
            lengths.append(best_length)
            symbols.append(best_symbol)
        parse = []
        end = len(text)
        while end:
            parse.append(symbols[end])
            end -= lengths[end]
        return parse[::-1]

    def _insert(self, phrase: Sequence[int]) -> int:
        node = 0
        for symbol in phrase:
            node = self._edges[node].setdefault(symbol, len(self._edges))
            if node == len(self._edges):
                self._edges.append({})
        return node

    def _step(self, node: int, symbol: int) -> int:
        while node and symbol not in self._edges[node]:
            node = self._fallback[node]
        return self._edges[node].get(symbol, 0)
