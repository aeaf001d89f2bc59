"""Gives each recorded object a slot, in which the replay keeps the name that its own driver chooses."""

from collections import Counter
from collections.abc import Hashable

# The C array for each class of object in the registry.
TABLES = {
    "texture": "textures",
    "buffer": "buffers",
    "framebuffer": "framebuffers",
    "renderbuffer": "renderbuffers",
    "shader": "shaders",
    "program": "programs",
    "vertex array": "vertex_arrays",
}


class Names:
    """Slot 0 of a table stands for no object. A name that is deleted and made again gets its old slot back, so an
    app that does that on every frame gives the same statements each time."""

    def __init__(self) -> None:
        self.used: Counter[str] = Counter()
        self._slots: dict[tuple[str, Hashable], int] = {}
        self._alive: dict[tuple[str, int, int], dict[int, int]] = {}

    def slot(self, table: str, key: Hashable) -> int:
        if (table, key) not in self._slots:
            self.used[table] += 1
            self._slots[table, key] = self.used[table]
        return self._slots[table, key]

    def create(self, table: str, group: int, context: int, name: int) -> int:
        makers = self._alive.setdefault((table, group, name), {})
        makers[context] = self.slot(table, (context, name))
        return makers[context]

    def find(self, table: str, group: int, context: int, name: int) -> int | None:
        """Android's traces don't say which contexts share, so a context's own object comes before another's."""
        if not name:
            return 0
        makers = self._alive.get((table, group, name))
        return (makers.get(context) or next(reversed(makers.values()))) if makers else None

    def delete(self, table: str, group: int, context: int, name: int) -> None:
        if makers := self._alive.get((table, group, name)):
            del makers[context if context in makers else next(reversed(makers))]
