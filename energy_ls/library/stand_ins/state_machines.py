"""The state machines of gdx-ai."""

from typing import Any

from energy_ls.library.stand_ins.runtime import Instance


class StateMachine(Instance, stands_for="gdx.ai.fsm.DefaultStateMachine StateMachine"):
    owner: Any = None
    currentState: Any = None
    previousState: Any = None
    globalState: Any = None

    def init(self, *given: Any) -> None:
        self.owner, self.currentState, self.globalState = (*given, None, None, None)[:3]

    def setInitialState(self, state: Any) -> None:
        self.previousState, self.currentState = None, state

    def update(self) -> None:
        self.world.call(self.globalState, "update", self.owner)
        self.world.call(self.currentState, "update", self.owner)

    def changeState(self, state: Any) -> None:
        self.world.stir()
        self.previousState = self.currentState
        self.world.call(self.currentState, "exit", self.owner)
        self.currentState = state
        self.world.call(state, "enter", self.owner)

    def revertToPreviousState(self) -> bool:
        if is_possible := self.previousState is not None:
            self.changeState(self.previousState)
        return is_possible

    def isInState(self, state: Any) -> bool:
        return self.currentState is state

    def handleMessage(self, telegram: Any) -> bool:
        states = self.currentState, self.globalState
        return any(self.world.call(each, "onMessage", self.owner, telegram) for each in states)


class StackStateMachine(StateMachine, stands_for="gdx.ai.fsm.StackStateMachine"):
    def prepare(self) -> None:
        self.earlier: list[Any] = []

    def setInitialState(self, state: Any) -> None:
        super().setInitialState(state)
        self.earlier.clear()

    def changeState(self, state: Any) -> None:
        self.earlier += filter(None, [self.currentState])
        super().changeState(state)

    def getPreviousState(self) -> Any:
        return self.earlier[-1] if self.earlier else None

    def revertToPreviousState(self) -> bool:
        if is_possible := bool(self.earlier):
            super().changeState(self.earlier.pop())
        return is_possible
