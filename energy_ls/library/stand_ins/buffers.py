"""NIO buffers, in which an engine of a game's own hands its vertices to GL. Only their sizes are kept."""

from typing import Any

from energy_ls.library.stand_ins.runtime import Instance, whole


class Buffer(Instance, stands_for="java.nio.Buffer gdx.utils.BufferUtils"):
    room = 0

    def allocate(self, room: Any) -> "Buffer":
        return self._of("Byte", whole(room))

    allocateDirect = newByteBuffer = allocate

    def newFloatBuffer(self, room: Any) -> "Buffer":
        return self._of("Float", whole(room))

    def asFloatBuffer(self) -> "Buffer":
        return self._of("Float", self.room // 4)

    def asShortBuffer(self) -> "Buffer":
        return self._of("Short", self.room // 2)

    def capacity(self) -> int:
        return self.room

    def limit(self, *given: Any) -> Any:
        return self if given else self.room

    def put(self, *given: Any) -> "Buffer":
        if isinstance(given[0], list):
            self.world.charge(
                "java.nio.FloatBuffer.put(float[]).element", whole(given[2]) if given[2:] else len(given[0])
            )
        return self

    def _of(self, element: str, room: int) -> "Buffer":
        made = Buffer(self.world, self.world.kind(f"java.nio.{element}Buffer"))
        made.room = room
        return made
