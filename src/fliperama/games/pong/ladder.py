"""What Pong remembers of a player: their stars on the ladder, and their longest endless rally."""

from collections.abc import Mapping

import msgspec

from fliperama.contracts.career import Career, Play, Progress, Report
from fliperama.contracts.game import translatable
from fliperama.contracts.messages import Reason, Refusal
from fliperama.games.pong.arcade.courts import COURT_TEXTS, COURTS, POWER_TEXTS
from fliperama.games.pong.arcade.rivals import BY_ID, RIVALS, Rival
from fliperama.games.pong.modes import LADDER, RALLY, terms_for

MAX_MISSES_FOR_STAR = 1
SKILL_LABELS = {
    "slices": translatable("Slices"),
    "smashes": translatable("Smashes"),
    "counters": translatable("Counters"),
    "power_ups": translatable("Power-ups"),
}


def stars_of(play: Play) -> int:
    """A bit for each of the three stars. Assists count, so that anyone can climb."""
    if play.rank != 1:
        return 0
    feat = RIVALS[play.options["rival"]].feat
    is_clean = play.figures["misses"] <= MAX_MISSES_FOR_STAR
    return 1 | is_clean << 1 | (play.figures[feat.figure] >= feat.count) << 2


def next_rung(progress: Progress) -> int:
    """The number of the first rival who is unbeaten, or of the last if there is none."""
    unbeaten = (n for n, rival in enumerate(RIVALS) if not progress.get(f"stars.{rival.id}"))
    return next(unbeaten, len(RIVALS) - 1)


def _stars(rival: Rival, bits: int) -> list[tuple[str, bool]]:
    tasks = translatable("Win"), translatable("Win with one miss at most"), rival.feat.text
    return [(task, bool(bits >> number & 1)) for number, task in enumerate(tasks)]


class Ladder(Career):
    def admit(self, progress: Progress, mode: str, options: dict[str, int]) -> dict[str, int]:
        if mode == LADDER.id and options["rival"] > next_rung(progress):
            raise Refusal(Reason.LOCKED)
        return options

    def briefing(self, mode: str, options: Mapping[str, int]) -> Mapping[str, object]:
        terms = terms_for(mode, options)
        return {
            "terms": terms,
            "rival": BY_ID.get(terms.rival) if terms else None,
            "courts": COURT_TEXTS,
        }

    def record(self, progress: Progress, play: Play) -> Progress:
        if play.mode == LADDER.id:
            key = f"stars.{RIVALS[play.options['rival']].id}"
            return progress | {key: progress.get(key, 0) | stars_of(play)}
        if play.mode == RALLY.id and not RALLY.is_assisted(play.options):
            return progress | {"rally": max(progress.get("rally", 0), play.figures["returns"])}
        return progress

    def report(self, progress: Progress, play: Play) -> Report:
        if play.mode == RALLY.id:
            returns, best = play.figures["returns"], self.record(progress, play).get("rally", 0)
            is_ranked = not RALLY.is_assisted(play.options)
            is_best = is_ranked and 0 < returns == best
            rally = {"returns": returns, "best": best, "is_best": is_best, "is_ranked": is_ranked}
            return Report(translatable("The rally is over"), {"rally": rally})
        facts: dict[str, object] = {
            "skills": [
                (SKILL_LABELS[f], play.figures[f]) for f in SKILL_LABELS if play.figures.get(f)
            ]
        }
        if play.mode == LADDER.id:
            number = play.options["rival"]
            facts |= {"rival": RIVALS[number], "stars": _stars(RIVALS[number], stars_of(play))}
            if play.rank == 1 and number + 1 < len(RIVALS):
                facts |= {"next_number": number + 1, "next_rival": RIVALS[number + 1]}
            facts["is_champion"] = play.rank == 1 and number + 1 == len(RIVALS)
        return Report(facts=facts)

    def overview(self, progress: Progress) -> Mapping[str, object]:
        reached = next_rung(progress)
        rungs = [
            {
                "rival": rival,
                "court": COURT_TEXTS[rival.court].name,
                "stars": _stars(rival, progress.get(f"stars.{rival.id}", 0)),
                "is_locked": number > reached,
                "is_next": number == reached,
            }
            for number, rival in enumerate(RIVALS)
        ]
        return {
            "rungs": rungs,
            "stars": sum(progress.get(f"stars.{rival.id}", 0).bit_count() for rival in RIVALS),
            "max_stars": 3 * len(RIVALS),
            "best_rally": progress.get("rally", 0),
            "courts": COURT_TEXTS,
            "layouts": msgspec.to_builtins(COURTS),
            "powers": POWER_TEXTS,
        }
