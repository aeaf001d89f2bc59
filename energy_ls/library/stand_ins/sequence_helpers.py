"""The JDK's static methods for collections and arrays."""

from typing import Any

from energy_ls.library.stand_ins.runtime import (
    MOST_ELEMENTS,
    Array,
    Instance,
    spread,
)
from energy_ls.library.stand_ins.sequences import ArrayList, Sequence, sort_order


class Collections(Instance, stands_for="java.util.Collections"):
    def unmodifiableList(self, collection: Any) -> Any:
        return collection

    unmodifiableSet = unmodifiableMap = unmodifiableCollection = unmodifiableList
    synchronizedList = synchronizedSet = synchronizedMap = unmodifiableList

    def singletonList(self, *values: Any) -> ArrayList:
        return self.new(ArrayList, Array(values))

    emptyList = emptySet = singleton = singletonList

    def addAll(self, collection: Sequence, *values: Any) -> Any:
        return collection.addAll(Array(spread(values)))

    def sort(self, collection: Sequence, comparator: Any = None) -> None:
        collection.sort(comparator)

    def shuffle(self, collection: Sequence, *_: Any) -> None:
        collection.shuffle()

    def reverse(self, collection: Sequence) -> None:
        collection.reverse()

    def max(self, collection: Sequence, comparator: Any = None) -> Any:
        return max(collection.held, key=sort_order(self.world, comparator))

    def min(self, collection: Sequence, comparator: Any = None) -> Any:
        return min(collection.held, key=sort_order(self.world, comparator))


class Arrays(Instance, stands_for="java.util.Arrays"):
    def asList(self, *values: Any) -> ArrayList:
        return self.new(ArrayList, Array(spread(values)))

    def stream(self, values: Array) -> Any:
        return self.asList(values).stream()

    def fill(self, array: Array, *given: Any) -> None:
        start, end = given[:2] if given[1:] else (0, len(array))
        array[start:end] = [given[-1]] * len(array[start:end])
        self.world.charge("array.copy.element", end - start)
        self.world.spend(len(array) >> 7)

    def copyOf(self, array: Array, length: int) -> Array:
        return self.copyOfRange(array, 0, length)

    def copyOfRange(self, array: Array, start: int, end: int) -> Array:
        filler = type(array[0])() if array and type(array[0]) in (int, float, bool) else None
        self.world.charge("array.copy.element", end - start)
        self.world.spend(end - start >> 7)
        return Array(array[start:end] + [filler] * min(end - max(len(array), start), MOST_ELEMENTS))

    def sort(self, array: Array, comparator: Any = None) -> None:
        self.world.charge("ArrayList.sort.element", len(array))
        array[:] = sorted(array, key=sort_order(self.world, comparator))

    def equals(self, first: Any, second: Any = ()) -> Any:
        return list(first) == list(second)
