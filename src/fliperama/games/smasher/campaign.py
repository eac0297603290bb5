"""A player's stages, items and personal bests, and the end screen's report on a play."""

from collections.abc import Mapping

from fliperama.contracts.career import Career, Play, Progress, Report
from fliperama.contracts.game import translatable
from fliperama.contracts.material import MaterialRef
from fliperama.contracts.messages import Reason, Refusal
from fliperama.games.smasher import rules
from fliperama.games.smasher.built_in_songs import BOSSES, SONGS
from fliperama.games.smasher.modes import DIFFICULTIES, WINDOWS, song_and_level

ITEMS = (
    translatable("Combo doubler (your combo counts twice for 8 s)"),
    translatable("Shield (you lose no lives for 6 s)"),
    translatable("Direct strike (a big hit, at once)"),
)
HEADLINES = {
    rules.BOSS_DOWN: translatable("Boss defeated"),
    rules.OUT_OF_LIVES: translatable("Out of lives"),
    rules.SONG_OVER: translatable("Out of time"),
}
# For each mode with a personal best: the function that picks the better value, and the figure.
BESTS = {"campaign": (min, "end_ms"), "fight": (min, "end_ms"), "attack": (max, "score")}


class Campaign(Career):
    """Progress holds `stages` (how many are won), `tutorial`, and a key for each personal best."""

    def admit(self, progress: Progress, mode: str, options: dict[str, int]) -> dict[str, int]:
        if mode != "campaign":
            return options
        won = progress.get("stages", 0)
        if options["stage"] > won:
            raise Refusal(Reason.LOCKED)
        return options | {"items_won": won}

    def record(self, progress: Progress, play: Play) -> Progress:
        progress = dict(progress)
        if play.mode == "tutorial":
            progress["tutorial"] = 1
        if play.mode == "campaign" and play.rank == 1:
            progress["stages"] = max(progress.get("stages", 0), play.options["stage"] + 1)
        if counts_for_best(play):
            (better, figure), key = BESTS[play.mode], best_key(play)
            progress[key] = better(play.figures[figure], progress.get(key, play.figures[figure]))
        return progress

    def report(self, progress: Progress, play: Play) -> Report:
        counts = [play.figures[f"bin_{index}"] for index in range(rules.BINS)]
        facts: dict[str, object] = {
            **_song_facts(play),
            "is_unranked": play.mode != "duel" and not is_ranked(play),
            "bars": [_bar(index, count, max(counts)) for index, count in enumerate(counts)],
            "early": sum(counts[: rules.BINS // 2]),
            "late": sum(counts[rules.BINS // 2 + 1 :]),
        }
        if play.figures["fate"] == rules.BOSS_DOWN:
            facts["time"] = _format_time(play.figures["end_ms"])
        if play.mode in BESTS and (best := self.record(progress, play).get(best_key(play))):
            facts["best"] = best if play.mode == "attack" else _format_time(best)
            facts["is_best"] = counts_for_best(play) and best == play.figures[BESTS[play.mode][1]]
        return Report(_headline(play), facts | _next_stage_facts(play))

    def overview(self, progress: Progress) -> Mapping[str, object]:
        won = progress.get("stages", 0)
        stages = [
            {
                "number": number,
                "boss": BOSSES[number],
                "song": song.title,
                "difficulty": DIFFICULTIES[number].label,
                "item": ITEMS[number],
                "is_won": number < won,
                "is_locked": number > won,
                "best": _format_time(
                    progress.get(f"end_ms.{song.id}.{DIFFICULTIES[number].id}", 0)
                ),
            }
            for number, song in enumerate(SONGS)
        ]
        return {"stages": stages, "next": stages[min(won, len(stages) - 1)], "is_new": not progress}


def is_ranked(play: Play) -> bool:
    if play.mode not in BESTS or WINDOWS.assists(play.options):
        return False
    return not play.options["no_fail"] and not play.figures["items_used"]


def counts_for_best(play: Play) -> bool:
    return is_ranked(play) and (play.mode == "attack" or play.rank == 1)


def best_key(play: Play) -> str:
    if play.material:
        return library_key(BESTS[play.mode][1], play.material)
    song, level = song_and_level(dict(play.options))
    return f"{BESTS[play.mode][1]}.{SONGS[song].id}.{DIFFICULTIES[level].id}"


def library_key(figure: str, material: MaterialRef) -> str:
    """Stored progress and leaderboards are filed under this key, so it cannot change."""
    return f"{figure}.track.{material.id}"


def _song_facts(play: Play) -> dict[str, object]:
    if material := play.material:
        return {"song": material.title, "difficulty": material.level, "material": material}
    song, level = song_and_level(dict(play.options))
    return {"song": SONGS[song].title, "difficulty": DIFFICULTIES[level].label}


def _headline(play: Play) -> str:
    if play.mode == "duel":
        return ""
    is_played_out = play.rank == 1 and play.figures["fate"] == rules.SONG_OVER
    return translatable("Song complete") if is_played_out else HEADLINES[play.figures["fate"]]


def _next_stage_facts(play: Play) -> dict[str, object]:
    if play.mode == "tutorial":
        return {"next_boss": BOSSES[0], "next_stage": 0}
    if play.mode != "campaign" or play.rank != 1:
        return {}
    stage = play.options["stage"]
    prize = {"prize": ITEMS[stage]} if play.options["items_won"] <= stage else {}
    if stage + 1 == len(BOSSES):
        return {**prize, "is_champion": True}
    return {**prize, "next_boss": BOSSES[stage + 1], "next_stage": stage + 1}


def _bar(index: int, count: int, tallest: int) -> dict[str, object]:
    error_ms = abs(index - rules.BINS // 2) * rules.BIN_MS
    grade = next(name for name, window, _ in rules.GRADES if error_ms <= window)
    height = 1 + 39 * count // max(1, tallest)
    return {"x": index * rules.BIN_MS, "y": 40 - height, "height": height, "grade": grade}


def _format_time(ms: int) -> str:
    return f"{ms // 60_000}:{ms // 1000 % 60:02}.{ms % 1000:03}" if ms else ""
