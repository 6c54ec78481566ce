"""A finding's remedies: each is run on every way to the finding, in the user's whole set-up."""

from msgspec import Struct
from msgspec.structs import replace

from lifecycle.analysis.explorer.causes import Cause
from lifecycle.analysis.explorer.shots import Scene, run_scene
from lifecycle.analysis.explorer.shrinking import expecting
from lifecycle.analysis.reduction import copied
from lifecycle.analysis.remedies import candidates, try_remedy
from lifecycle.analysis.remedies.catalogue import ALL_DROP_INS
from lifecycle.analysis.remedies.trials import changed, costs_of
from lifecycle.core.text import Text
from lifecycle.engines import Engine
from lifecycle.lab.schema import Lab


class Advice(Struct, kw_only=True):
    remedy: str  # a key of `REMEDIES`
    edits: list[str] = []
    lab: Lab  # one of the ways, with the remedy applied
    cured: int = 0  # how many of the ways no longer show the finding's anomaly
    moot: int = 0  # how many no longer have their fault site; they do not count as cured
    cures: list[str] = []  # other anomalies that went too
    causes: list[str] = []
    fails: bool = False
    delay: int = 0
    confirmed: bool | None = None

    @property
    def costs(self) -> list[Text]:
        return costs_of(self.fails, self.delay)


def advise(setup: Lab, way: tuple[Cause, Scene], engine: Engine) -> tuple[list[Advice], int]:
    """Also returns the number of runs made."""
    (anomaly, _), run = way[0], run_scene(setup, way[1], engine)
    assert run, "it has run before"
    advice = []
    for remedy in candidates(run):
        if {anomaly, "retried"}.isdisjoint(remedy.aims.split()):
            continue
        if trial := try_remedy(remedy, run, engine):
            advice.append(
                Advice(
                    remedy=remedy.name,
                    edits=trial.edits,
                    lab=expecting(trial.run),
                    cured=int(anomaly in trial.cures),
                    cures=[name for name in trial.cures if name != anomaly],
                    causes=trial.causes,
                    fails=trial.fails,
                    delay=trial.delay,
                )
            )
        elif lab := changed(remedy, run.file.lab):
            advice.append(Advice(remedy=remedy.name, lab=lab, moot=1))
    return advice, 1 + len(advice)


def summed(advice: list[Advice]) -> list[Advice]:
    """One entry for each remedy that cured something, best first. Its costs on every way count."""
    totals: dict[str, Advice] = {}
    for one in sorted(advice, key=lambda one: -one.cured):
        total = totals.setdefault(one.remedy, replace(one, lab=copied(one.lab), cured=0, moot=0))
        total.cured += one.cured
        total.moot += one.moot
        total.cures = list(dict.fromkeys(total.cures + one.cures))
        total.causes = list(dict.fromkeys(total.causes + one.causes))
        total.fails, total.delay = total.fails or one.fails, max(total.delay, one.delay)
    useful = [total for total in totals.values() if total.cured]
    useful.sort(key=lambda one: (-one.cured, len(one.causes), len(one.costs), len(one.edits)))
    # The three drop-ins together are a large change, worth naming only where nothing smaller does as well.
    return useful[:1] + [one for one in useful[1:] if one.remedy != ALL_DROP_INS.name]
