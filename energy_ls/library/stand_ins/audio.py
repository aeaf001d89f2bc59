"""Sounds, which are decoded whole when they are loaded."""

from typing import Any

from energy_ls.library.stand_ins.files import path_of
from energy_ls.library.stand_ins.runtime import GDX, Instance


class Audio(Instance, stands_for="gdx.Audio"):
    def newSound(self, file: Any) -> Instance:
        path, operation = path_of(file), f"{self.NAME}.newSound"
        if path.lower().endswith(".wav"):
            # It needs no decoder, and has a price of its own in place of the call's.
            self.world.charge(operation, -1)
            self.world.charge(operation := f"{operation}.wav")
        if (content := self.world.read(path)) is None:
            self.world.assume("a sound that was not found is empty")
        self.world.charge(f"{operation}.byte", len(content or b""))
        return Instance(self.world, self.world.kind(f"{GDX}audio.Sound"))
