"""scene2d's actions. Time runs evenly in them: an interpolation changes neither their length nor their end."""

from collections.abc import Callable
from typing import Any, ClassVar, Self

from energy_ls.library.stand_ins.actors import Actor, shares_of, tell
from energy_ls.library.stand_ins.runtime import Instance, first, numbers, spread


class Action(Instance, stands_for="gdx.scenes.scene2d.Action"):
    """One that has no stand-in of its own changes nothing that is drawn, and is done at once."""

    actor: Any = None
    target: Any = None

    def prepare(self) -> None:
        self.parts: list[Action] = []

    def act(self, delta: Any) -> Any:
        return True

    def setActor(self, actor: Any) -> None:
        self.actor, self.target = actor, self.target or actor
        self.world.spend(len(self.parts))
        for each in self.parts:
            (each).run_own("setActor", actor)

    def restart(self) -> None:
        self.world.spend(len(self.parts))
        for each in self.parts:
            (each).run_own("restart")

    def reset(self) -> None:
        self.actor = self.target = None
        self.parts.clear()
        self.restart()

    def with_parts(self, *parts: Any) -> Self:
        for each in (each for each in parts if isinstance(each, Action)):
            self.parts.append(each)
            if self.actor:
                (each).run_own("setActor", self.actor)
        return self

    def run_parts(self, parts: list["Action"], delta: Any) -> bool:
        """Whether all are done."""
        self.world.spend(len(parts))
        return all([(each).run_own("act", delta) for each in parts])  # noqa: C419

    def setAction(self, action: Any) -> None:
        self.parts.clear()
        self.with_parts(action)


class TemporalAction(Action, stands_for="gdx.scenes.scene2d.actions.TemporalAction"):
    duration: Any = 0.0
    time: Any = 0.0
    began = complete = reverse = False

    def init(self, duration: Any = 0.0, *_: Any) -> None:
        self.duration = duration

    def act(self, delta: Any) -> Any:
        if not self.complete:
            if not self.began:
                self.began = True
                (self).run_own("begin")
            self.time += delta
            self.complete = not self.time < self.duration
            share = 1.0 if self.complete or not self.duration else self.time / self.duration
            (self).run_own("update", 1 - share if self.reverse else share)
            if self.complete:
                tell(self, "end")
        return self.complete

    def begin(self) -> None:
        pass

    def update(self, share: Any) -> None:
        pass

    def finish(self) -> None:
        self.time = self.duration

    def restart(self) -> None:
        self.time, self.began, self.complete = 0.0, False, False


class FloatAction(TemporalAction, stands_for="gdx.scenes.scene2d.actions.FloatAction"):
    start: Any = 0.0
    end: Any = 1.0
    value: Any = 0.0

    def init(self, start: Any = 0.0, end: Any = 1.0, duration: Any = 0.0, *_: Any) -> None:  # type: ignore[override]
        self.start, self.end, self.duration = start, end, duration

    def update(self, share: Any) -> None:
        self.value = self.start + (self.end - self.start) * share


class Tween(TemporalAction):
    """Takes the `FIELDS` of an actor to `goal`, through its method `SETTER`, or changes them by that much."""

    FIELDS: ClassVar[tuple[str, ...]] = ()
    SETTER = ""
    IS_RELATIVE = False

    goal: tuple[Any, ...] = (0.0, 0.0)
    done: Any = 0.0

    def aim(self, *goal: Any) -> None:
        self.goal = goal[0], goal[-1]

    setSize = setScale = setRotation = setAlpha = setAmount = aim

    def setX(self, x: Any) -> None:
        self.aim(x, self.goal[1])

    def setY(self, y: Any) -> None:
        self.aim(self.goal[0], y)

    setAmountX, setAmountY = setX, setY

    def subject(self) -> Any:
        return self.target

    def begin(self) -> None:
        self.done, self.starts = 0.0, [getattr(self.subject(), name, 0.0) for name in self.FIELDS]

    def update(self, share: Any) -> None:
        if not isinstance(subject := self.subject(), Instance):
            return
        if self.IS_RELATIVE:
            step, self.done = share - self.done, share
            values = [getattr(subject, name) + by * step for name, by in zip(self.FIELDS, self.goal, strict=False)]
        else:
            values = [start + (end - start) * share for start, end in zip(self.starts, self.goal, strict=False)]
        if self.SETTER:
            (subject).run_own(self.SETTER, *values)
        else:
            vars(subject).update(zip(self.FIELDS, values, strict=False))


class MoveToAction(Tween, stands_for="gdx.scenes.scene2d.actions.MoveToAction"):
    FIELDS, SETTER = ("x", "y"), "setPosition"
    alignment: Any = None

    def setPosition(self, x: Any, y: Any, alignment: Any = None) -> None:
        self.goal, self.alignment = (x, y), alignment

    def begin(self) -> None:
        super().begin()
        if self.alignment is not None and isinstance(actor := self.target, Actor):
            across, up = shares_of(self.alignment)
            self.setPosition(self.goal[0] - actor.width * across, self.goal[1] - actor.height * up)


class MoveByAction(Tween, stands_for="gdx.scenes.scene2d.actions.MoveByAction"):
    FIELDS, SETTER, IS_RELATIVE = ("x", "y"), "setPosition", True


class SizeToAction(Tween, stands_for="gdx.scenes.scene2d.actions.SizeToAction"):
    FIELDS, SETTER = ("width", "height"), "setSize"


class SizeByAction(SizeToAction, stands_for="gdx.scenes.scene2d.actions.SizeByAction"):
    IS_RELATIVE = True


class ScaleToAction(Tween, stands_for="gdx.scenes.scene2d.actions.ScaleToAction"):
    FIELDS = ("scaleX", "scaleY")


class ScaleByAction(ScaleToAction, stands_for="gdx.scenes.scene2d.actions.ScaleByAction"):
    IS_RELATIVE = True


class RotateToAction(Tween, stands_for="gdx.scenes.scene2d.actions.RotateToAction"):
    FIELDS = ("rotation",)


class RotateByAction(RotateToAction, stands_for="gdx.scenes.scene2d.actions.RotateByAction"):
    IS_RELATIVE = True


class AlphaAction(Tween, stands_for="gdx.scenes.scene2d.actions.AlphaAction ColorAction"):
    """Of a colour, games test only whether it has faded."""

    FIELDS = ("a",)
    color: Any = None

    def subject(self) -> Any:
        return self.color or getattr(self.target, "color", None)

    def setEndColor(self, color: Any) -> None:
        self.aim(getattr(color, "a", 1.0))


class ParallelAction(Action, stands_for="gdx.scenes.scene2d.actions.ParallelAction"):
    def init(self, *parts: Any) -> None:
        self.with_parts(*parts)

    addAction = init

    def act(self, delta: Any) -> Any:
        return self.run_parts(self.parts, delta)


class SequenceAction(ParallelAction, stands_for="gdx.scenes.scene2d.actions.SequenceAction"):
    turn = 0

    def act(self, delta: Any) -> Any:
        self.turn += self.run_parts(self.parts[self.turn : self.turn + 1], delta)
        return self.turn >= len(self.parts)

    def restart(self) -> None:
        super().restart()
        self.turn = 0


class DelayAction(Action, stands_for="gdx.scenes.scene2d.actions.DelayAction"):
    duration: Any = 0.0
    time: Any = 0.0

    def init(self, duration: Any = 0.0) -> None:
        self.duration = duration

    def act(self, delta: Any) -> Any:
        self.time += delta
        return not self.time < self.duration and self.run_parts(self.parts, delta)

    def restart(self) -> None:
        super().restart()
        self.time = 0.0


class RepeatAction(Action, stands_for="gdx.scenes.scene2d.actions.RepeatAction"):
    count: Any = 0
    turn = 0

    def act(self, delta: Any) -> Any:
        if self.turn != self.count and self.run_parts(self.parts, delta):
            self.turn += 1
            super().restart()
        return self.turn == self.count

    def finish(self) -> None:
        self.count = self.turn + 1

    def restart(self) -> None:
        super().restart()
        self.turn = 0


class TimeScaleAction(Action, stands_for="gdx.scenes.scene2d.actions.TimeScaleAction"):
    scale: Any = 1.0

    def act(self, delta: Any) -> Any:
        return self.run_parts(self.parts, delta * self.scale)


class AfterAction(Action, stands_for="gdx.scenes.scene2d.actions.AfterAction"):
    awaited: tuple[Action, ...] = ()

    def setActor(self, actor: Any) -> None:
        super().setActor(actor)
        self.awaited = tuple(actor.actions.held) if isinstance(actor, Actor) else ()

    def act(self, delta: Any) -> Any:
        return not any(each in self.actor.actions.held for each in self.awaited) and self.run_parts(self.parts, delta)


class RunnableAction(Action, stands_for="gdx.scenes.scene2d.actions.RunnableAction"):
    runnable: Any = None
    has_run = False

    def act(self, delta: Any) -> Any:
        if not self.has_run:
            self.has_run = True
            (self).run_own("run")
        return True

    def run(self) -> None:
        self.world.call(self.runnable, "run")

    def restart(self) -> None:
        self.has_run = False


class VisibleAction(Action, stands_for="gdx.scenes.scene2d.actions.VisibleAction"):
    visible: Any = False

    def act(self, delta: Any) -> Any:
        self.world.call(self.target, "setVisible", self.visible)
        return True


class RemoveActorAction(Action, stands_for="gdx.scenes.scene2d.actions.RemoveActorAction"):
    def act(self, delta: Any) -> Any:
        self.world.call(self.target, "remove")
        return True


class AddAction(Action, stands_for="gdx.scenes.scene2d.actions.AddAction"):
    action: Any = None

    def setAction(self, action: Any) -> None:
        self.action = action

    def act(self, delta: Any) -> Any:
        self.world.call(self.target, "addAction", self.action)
        return True


def _tween(stand_in: type[Tween]) -> Callable[..., Tween]:
    """A factory that takes the goal, and perhaps a duration and an interpolation."""

    def make(actions: Instance, *given: Any) -> Tween:
        made, count = stand_in(actions.world), len(stand_in.FIELDS)
        made.aim(*given[:count])
        made.init(*numbers(given[count:]))
        return made

    return make


class Actions(Instance, stands_for="gdx.scenes.scene2d.actions.Actions"):
    moveTo, moveBy = _tween(MoveToAction), _tween(MoveByAction)
    sizeTo, sizeBy = _tween(SizeToAction), _tween(SizeByAction)
    scaleTo, scaleBy = _tween(ScaleToAction), _tween(ScaleByAction)
    rotateTo, rotateBy = _tween(RotateToAction), _tween(RotateByAction)
    alpha = _tween(AlphaAction)

    def moveToAligned(self, x: Any, y: Any, alignment: Any, *timing: Any) -> Action:
        made = self.new(MoveToAction, *timing)
        made.setPosition(x, y, alignment)
        return made

    def color(self, color: Any, *timing: Any) -> Action:
        return self.alpha(getattr(color, "a", 1.0), *timing)

    def fadeIn(self, *timing: Any) -> Action:
        return self.alpha(1.0, *timing)

    def fadeOut(self, *timing: Any) -> Action:
        return self.alpha(0.0, *timing)

    def visible(self, is_visible: Any = True) -> Action:
        return self._made(VisibleAction, visible=is_visible)

    show = visible

    def hide(self) -> Action:
        return self.visible(False)

    def removeActor(self, actor: Any = None) -> Action:
        return self._made(RemoveActorAction, target=actor)

    def addAction(self, action: Any, actor: Any = None) -> Action:
        return self._made(AddAction, action=action, target=actor)

    def run(self, runnable: Any) -> Action:
        return self._made(RunnableAction, runnable=runnable)

    def delay(self, duration: Any, *then: Any) -> Action:
        return self.new(DelayAction, duration).with_parts(*then)

    def sequence(self, *parts: Any) -> Action:
        return self.new(SequenceAction, *spread(parts))

    def parallel(self, *parts: Any) -> Action:
        return self.new(ParallelAction, *spread(parts))

    def repeat(self, count: Any, action: Any) -> Action:
        return self._made(RepeatAction, count=count).with_parts(action)

    def forever(self, action: Any) -> Action:
        return self.repeat(-1, action)

    def timeScale(self, scale: Any, action: Any) -> Action:
        return self._made(TimeScaleAction, scale=scale).with_parts(action)

    def after(self, action: Any) -> Action:
        return AfterAction(self.world).with_parts(action)

    def targeting(self, actor: Any, action: Action) -> Action:
        action.target = first(Actor, [actor])
        return action

    def action(self, kind: Any) -> Any:
        return kind.newInstance()

    def _made(self, stand_in: type[Action], **fields: Any) -> Action:
        made = stand_in(self.world)
        vars(made).update(fields)
        return made
