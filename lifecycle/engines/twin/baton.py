"""Runs overlapping turns one at a time, in the order of a schedule."""

import threading
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor

from lifecycle.lab.directions import Cue


class Baton:
    """Only the holder runs. It passes the baton at its first site after the one its cue names.

    A turn that ends forfeits its remaining cues, so no schedule can hang. `Baton.java` is the same logic.
    """

    def __init__(self, cues: Sequence[Cue], turns: Sequence[int]) -> None:
        self._cues = cues
        self._unfinished = list(turns)
        self._position = 0
        self._met = False
        self._changed = threading.Condition()
        self.missed: list[int] = []

    def run(self, play: Callable[[int], None]) -> None:
        def run_one(turn: int) -> None:
            try:
                self.reach(turn, "start")
                play(turn)
            finally:
                self._finish(turn)

        turns = list(self._unfinished)
        with ThreadPoolExecutor(len(turns)) as pool:
            list(pool.map(run_one, turns))

    def reach(self, turn: int, event: str) -> None:
        with self._changed:
            if event == "store.insert":
                # The middle of a save is a place to pause only where a cue asks for it.
                if self._cue() != Cue(turn, event) or self._met:
                    return
                self._met = True
            if self._met and self._holder() == turn:
                self._advance()
            self._changed.wait_for(lambda: self._holder() == turn)
            self._met = self._cue() == Cue(turn, event)

    def _finish(self, turn: int) -> None:
        with self._changed:
            if self._met:
                self._advance()
            self._unfinished.remove(turn)
            self._skip_finished()

    def _advance(self) -> None:
        self._position += 1
        self._met = False
        self._skip_finished()

    def _skip_finished(self) -> None:
        while (cue := self._cue()) and cue.turn not in self._unfinished:
            if cue.event != "end":
                self.missed.append(self._position)
            self._position += 1
        self._changed.notify_all()

    def _cue(self) -> Cue | None:
        return self._cues[self._position] if self._position < len(self._cues) else None

    def _holder(self) -> int:
        cue = self._cue()
        return cue.turn if cue else self._unfinished[0]
