"""What `energy-ls.toml`, an editor and the flags can set."""

from collections.abc import Mapping
from dataclasses import dataclass, field


@dataclass(frozen=True, slots=True)
class JavaSettings:
    model: str = "pixel-5"
    fps: float = 60
    frame_budget: str | None = None
    assets: tuple[str, ...] = ()
    frame_callbacks: tuple[str, ...] = ()
    resource_types: tuple[str, ...] = ()


@dataclass(frozen=True, slots=True)
class XcSettings:
    model: str = "xs1-o2"
    clock_mhz: float = 500
    include: tuple[str, ...] = ()
    defines: Mapping[str, str] = field(default_factory=dict)


@dataclass(frozen=True, slots=True)
class Settings:
    """Once loaded, every path in here is absolute."""

    select: tuple[str, ...] = ()
    ignore: tuple[str, ...] = ()
    exclude: tuple[str, ...] = ()
    java: JavaSettings = JavaSettings()
    xc: XcSettings = field(default_factory=XcSettings)

    def model_for(self, language: str) -> str:
        return self.java.model if language == "java" else self.xc.model
