"""Maps of keys to values, of the JDK and of LibGDX. All keep the order in which their keys came."""

from typing import Any

from energy_ls.library.stand_ins.runtime import Instance
from energy_ls.library.stand_ins.sequences import ArrayList, Iterator, key_of


class Entry(Instance, stands_for="java.util.Map.Entry AbstractMap.SimpleEntry gdx.utils.ObjectMap.Entry IntMap.Entry"):
    key: Any = None
    value: Any = None

    def init(self, key: Any = None, value: Any = None, *_: Any) -> None:
        self.key, self.value = key, value

    def getKey(self) -> Any:
        return self.key

    def getValue(self) -> Any:
        return self.value


class Mapping(Instance):
    def prepare(self) -> None:
        self.pairs: dict[Any, Entry] = {}

    def init(self, *arguments: Any) -> None:
        for each in arguments:
            if isinstance(each, Mapping):
                self.putAll(each)

    def elements(self) -> list[Any]:
        self.world.spend(len(self.pairs) >> 4)
        return list(self.pairs.values())

    def put(self, key: Any, value: Any) -> Any:
        if entry := self.pairs.get(found := key_of(self.world, key)):
            old, entry.value = entry.value, value
            return old
        self.pairs[found] = self.new(Entry, key, value)
        return None

    def putAll(self, other: "Mapping") -> None:
        self.world.spend(len(other.pairs))
        for each in other.elements():
            self.put(each.key, each.value)

    def get(self, key: Any, otherwise: Any = None, *_: Any) -> Any:
        return entry.value if (entry := self.pairs.get(key_of(self.world, key))) else otherwise

    def containsKey(self, key: Any) -> bool:
        return key_of(self.world, key) in self.pairs

    def containsValue(self, value: Any, *_: Any) -> bool:
        return any(each.value == value for each in self.elements())

    def remove(self, key: Any, *_: Any) -> Any:
        return entry.value if (entry := self.pairs.pop(key_of(self.world, key), None)) else None

    def clear(self, *_: Any) -> None:
        self.pairs.clear()

    def isEmpty(self) -> bool:
        return not self.pairs

    def remove_value(self, value: Any) -> None:
        self.remove(next(each.key for each in self.elements() if each is value or each.value is value))


class View(ArrayList):
    """The keys, values or entries of a map, from which an iterator can remove."""

    removing: Any = None

    def iterator(self, *_: Any) -> Iterator:
        return Iterator(self.world).over(self.held, self.removing)


class HashMap(Mapping, stands_for="java.util.HashMap Map TreeMap EnumMap Hashtable"):
    getOrDefault = Mapping.get

    def of(self, *pairs: Any) -> "HashMap":
        made = self.new(HashMap)
        for key, value in zip(pairs[::2], pairs[1::2], strict=True):
            made.put(key, value)
        return made

    def size(self) -> int:
        return len(self.pairs)

    def putIfAbsent(self, key: Any, value: Any) -> Any:
        return self.get(key) if self.containsKey(key) else self.put(key, value)

    def computeIfAbsent(self, key: Any, function: Any) -> Any:
        if self.get(key) is None:
            self.put(key, self.world.call(function, "apply", key))
        return self.get(key)

    def replace(self, key: Any, value: Any) -> Any:
        return self.put(key, value) if self.containsKey(key) else None

    def forEach(self, action: Any) -> None:
        self.world.charge("HashMap.forEach.element", len(self.pairs))
        for each in self.elements():
            self.world.call(action, "accept", each.key, each.value)

    def keySet(self) -> View:
        return self._view([each.key for each in self.elements()], self.remove)

    def values(self) -> View:
        return self._view([each.value for each in self.elements()], self.remove_value)

    def entrySet(self) -> View:
        return self._view(self.elements(), self.remove_value)

    def _view(self, held: list[Any], removing: Any) -> View:
        view = View(self.world)
        view.held, view.removing = held, removing
        return view


class ObjectMap(
    Mapping, stands_for="gdx.utils.ObjectMap IntMap LongMap ArrayMap ObjectIntMap ObjectFloatMap IntIntMap"
):
    removeKey = Mapping.remove

    @property
    def size(self) -> int:
        return len(self.pairs)

    def keys(self) -> Iterator:
        return Iterator(self.world).over((each.key for each in self.elements()), self.remove)

    def values(self) -> Iterator:
        return Iterator(self.world).over((each.value for each in self.elements()), self.remove_value)

    def entries(self) -> Iterator:
        return Iterator(self.world).over(self.elements(), self.remove_value)

    iterator = entries

    def getKeyAt(self, at: int) -> Any:
        return self.elements()[at].key

    def getValueAt(self, at: int) -> Any:
        return self.elements()[at].value
