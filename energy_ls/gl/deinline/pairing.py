"""Re-Pair (Larsson and Moffat): the commonest pair of neighbours becomes a rule, until no pair repeats."""

import heapq
from collections import defaultdict
from collections.abc import Sequence

Pair = tuple[int, int]
_GAP = -1


def replace_pairs(bodies: Sequence[Sequence[int]], first_rule: int) -> tuple[list[list[int]], dict[int, list[int]]]:
    """The shortened bodies, and the new rules, numbered from `first_rule`. Symbols are not negative."""
    text = _Text(bodies)
    rules: dict[int, list[int]] = {}
    queue = [(-len(places), pair) for pair, places in text.places.items() if len(places) > 1]
    heapq.heapify(queue)
    while queue:
        priority, pair = heapq.heappop(queue)
        count = len(text.places[pair])
        # Counts only fall once a pair is queued, so an entry is corrected when it comes up.
        if count != -priority:
            if count > 1:
                heapq.heappush(queue, (-count, pair))
            continue
        rule = first_rule + len(rules)
        rules[rule] = list(pair)
        for made in text.replace(pair, rule):
            if len(text.places[made]) > 1:
                heapq.heappush(queue, (-len(text.places[made]), made))
    return [text.body_after(gap) for gap in text.gaps], rules


class _Text:
    """All bodies as one linked list, with a gap around each, and where each pair stands in it."""

    def __init__(self, bodies: Sequence[Sequence[int]]) -> None:
        self.symbols = [_GAP]
        self.gaps = []
        for body in bodies:
            self.gaps.append(len(self.symbols) - 1)
            self.symbols += [*body, _GAP]
        self.following = list(range(1, len(self.symbols) + 1))
        self.preceding = list(range(-1, len(self.symbols) - 1))
        self.places: defaultdict[Pair, set[int]] = defaultdict(set)
        for place, pair in enumerate(zip(self.symbols, self.symbols[1:], strict=False)):
            if _GAP not in pair:
                self.places[pair].add(place)

    def replace(self, pair: Pair, rule: int) -> set[Pair]:
        """Gives the pairs that this makes."""
        symbols, following, preceding, places = self.symbols, self.following, self.preceding, self.places
        first, second = pair
        remaining = places[pair]
        made = set()
        for place in sorted(remaining):
            if place not in remaining:
                continue  # It overlapped the one before, as in a run of one symbol.
            partner = following[place]
            before, after = preceding[place], following[partner]
            if (left := symbols[before]) != _GAP:
                places[left, first].discard(before)
                places[left, rule].add(before)
                made.add((left, rule))
            if (right := symbols[after]) != _GAP:
                places[second, right].discard(partner)
                places[rule, right].add(place)
                made.add((rule, right))
            symbols[place], following[place], preceding[after] = rule, after, place
        del places[pair]
        return made

    def body_after(self, gap: int) -> list[int]:
        body = []
        place = self.following[gap]
        while self.symbols[place] != _GAP:
            body.append(self.symbols[place])
            place = self.following[place]
        return body
