"""Classes as values, and what builds objects from them."""

from typing import Any

from energy_ls.ir.types import TypeId, qualified_name, simple_name
from energy_ls.library.stand_ins.runtime import UNKNOWN, Array, Instance, spread


class ClassValue(Instance, stands_for="java.lang.Class java.lang.reflect.Constructor gdx.utils.reflect.Constructor"):
    type_id: TypeId = Instance.NAME

    def prepare(self) -> None:
        self.known: dict[TypeId, ClassValue] = {}

    def of(self, type_id: TypeId) -> "ClassValue":
        known = self.world.statics(ClassValue).known
        if type_id not in known:
            known[type_id] = ClassValue(self.world)
            known[type_id].type_id = type_id
        return known[type_id]

    def forName(self, name: str, *_: Any) -> Any:
        return self.of(found) if (found := self.world.type_named(name)) else UNKNOWN

    def getName(self) -> str:
        return qualified_name(self.type_id)

    getCanonicalName = toString = getName

    def getSimpleName(self) -> str:
        return simple_name(self.type_id)

    def isInstance(self, value: Any) -> bool:
        return self.world.is_a(value, self.type_id)

    def isAssignableFrom(self, other: "ClassValue") -> bool:
        return self.type_id in self.world.kind(other.type_id).ancestors

    def cast(self, value: Any) -> Any:
        return value

    def getConstructor(self, *_: Any) -> "ClassValue":
        return self

    getDeclaredConstructor = getConstructor

    def newInstance(self, *arguments: Any) -> Any:
        return self.world.create(self.type_id, *spread(arguments))

    def getEnumConstants(self) -> Array:
        return Array(self.world.constants(self.type_id))


class ClassReflection(Instance, stands_for="gdx.utils.reflect.ClassReflection"):
    def forName(self, name: str) -> Any:
        return self.world.statics(ClassValue).forName(name)

    def newInstance(self, kind: ClassValue) -> Any:
        return kind.newInstance()

    def isInstance(self, kind: ClassValue, value: Any) -> bool:
        return kind.isInstance(value)

    def isAssignableFrom(self, kind: ClassValue, other: ClassValue) -> bool:
        return kind.isAssignableFrom(other)

    def getSimpleName(self, kind: ClassValue) -> str:
        return kind.getSimpleName()

    def getConstructor(self, kind: ClassValue, *_: Any) -> ClassValue:
        return kind

    getDeclaredConstructor = getConstructor


class Pool(Instance, stands_for="gdx.utils.Pool ReflectionPool"):
    made_from: ClassValue | None = None

    def prepare(self) -> None:
        self.spare: list[Any] = []

    def init(self, *arguments: Any) -> None:
        self.made_from = next((each for each in arguments if isinstance(each, ClassValue)), None)

    def obtain(self) -> Any:
        if self.spare:
            return self.spare.pop()
        return self.made_from.newInstance() if self.made_from else self.world.call(self, "newObject")

    def free(self, value: Any) -> None:
        self.spare.append(value)
        if isinstance(value, Instance) and value.kind.overrides("reset", 0):
            self.world.call(value, "reset")


class Pools(Instance, stands_for="gdx.utils.Pools"):
    def obtain(self, kind: ClassValue) -> Any:
        return kind.newInstance()

    def get(self, kind: ClassValue, *_: Any) -> Pool:
        return self.new(Pool, kind)
