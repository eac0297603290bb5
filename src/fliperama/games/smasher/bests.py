"""Decides which plays are ranked, and keeps a player's bests in their progress."""

from fliperama.contracts.career import Play, Progress
from fliperama.games.smasher import boards, merits
from fliperama.games.smasher.modes import FIGHTS, WINDOWS


def is_ranked(play: Play) -> bool:
    if play.mode not in boards.FIGURES or WINDOWS.assists(play.options):
        return False
    return not play.options.get("no_fail") and not play.figures["items_used"]


def counts_for_best(play: Play) -> bool:
    if play.mode == "daily" and not play.figures["score"]:  # It cannot be failed, even by idling.
        return False
    return is_ranked(play) and (play.mode not in FIGHTS or play.rank == 1)


def marks_of(play: Play) -> dict[str, int]:
    """The play's value on its board, by the board's id."""
    key = boards.board_id_for(play.mode, play.options, play.material)
    return {key: play.figures[boards.FIGURES[play.mode]]} if key and counts_for_best(play) else {}


def runner_up_key(key: str) -> str:
    """Under it is the next best value, so that a report can say by how much a best was beaten."""
    return f"second.{key}"


def record(progress: Progress, play: Play) -> None:
    for key, value in marks_of(play).items():
        known = {value, *(progress[k] for k in (key, runner_up_key(key)) if k in progress)}
        best_first = sorted(known, reverse=play.mode not in FIGHTS)
        progress.update(zip((key, runner_up_key(key)), best_first, strict=False))
    if play.mode == "daily" or not (counts_for_best(play) and merits.grade_of(play)):
        return
    chart = boards.chart_key(play.options, play.material)
    earned = {f"skill.{chart}": merits.skill_of(play)}
    if play.options.get("rate", 100) >= 100:
        earned[f"grade.{chart}"] = merits.grade_of(play)
        earned["full_combo"] = merits.is_full_combo(play.figures)
    progress.update({k: max(int(v), progress.get(k, 0)) for k, v in earned.items() if v})
