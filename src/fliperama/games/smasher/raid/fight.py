"""The room against the boss: damage, the meter, parries and revivals. Only the server runs it."""

from bisect import bisect_right
from statistics import median_low

import msgspec
from msgspec import Struct, field

from fliperama.contracts.game import Decision, Input, Result, Setup
from fliperama.contracts.raid_rules import REMOVE
from fliperama.games.smasher import rules
from fliperama.games.smasher.raid import run
from fliperama.games.smasher.raid.boss import FIRST_PACE, PERMILLE, Boss, room_pace
from fliperama.games.smasher.raid.ending import Ending, ending_of, places_of
from fliperama.games.smasher.raid.hero import COMBO, Hero, best_damage, damage_of
from fliperama.games.smasher.raid.material import TEAMS, RaidMaterial

SETTLE_MS = 250
"""What the room does together is decided this long afterwards, with whoever has been heard."""
MAX_LATE_MS = 10_000
"""An older hit still counts for its player, but not against the boss, or hits could be hoarded."""
LAST_CALL_MS = 5_000
"""After the song, the result waits this long for phones that were cut off near its end."""
STRAY_DEFENCE_MS = 1_000
"""A parry that comes this soon after a stray Defence is a lucky one, and the room gets nothing."""
METER_PERCENT = 25
STREAK_STEP = 25
MAX_LEADERS = 5
WORTHS = {name: worth for name, _, worth in rules.GRADES}
AWAY, IDLE, UP, IN_COMBO, DOWN = range(5)
LOOKS = 5


class Frame(Struct, frozen=True, rename="camel", omit_defaults=True):
    """What a screen shows. Health, the meter and shares are in thousandths."""

    time: int
    health: int
    meter: int
    phase: int
    heroes: str
    """A digit for each seat: how it looks, plus `LOOKS` if it is in the second team."""
    leaders: list[tuple[int, int]]
    teams: list[int]
    shots: list[int]
    """The seats that have hit the boss since the last frame."""
    events: list[tuple[str, int, int]]
    delay_ms: int | None = None
    ending: Ending | None = None


class Room(Struct, rename="camel"):
    """All that changes during a raid."""

    time: int = 0
    boss: Boss = field(default_factory=Boss)
    heroes: list[Hero] = []
    pace: int = FIRST_PACE
    team_sizes: list[int] = []
    team_shares: list[int] = []
    """Each hit's share of a perfect play, divided by how many of its team were playing."""
    delay_ms: int | None = None
    """How late the room hears the screen, once the tap-along has measured it."""
    shots: list[int] = []
    events: list[tuple[str, int, int]] = []
    is_over: bool = False


class BossFight:
    def __init__(self, setup: Setup, seed: int, saved: bytes | None = None) -> None:
        self._material = material = msgspec.convert(setup.material, RaidMaterial)
        self._seed, self._chart = seed, material.charts[0]
        self._states = [
            rules.start(Setup(setup.mode, {}, (0,), chart.as_material()), seed)
            for chart in material.charts
        ]
        if not all(state.notes for state in self._states):
            raise ValueError("a chart has no notes")
        self._perfects = [_perfect(state) for state in self._states]
        self._phase_perfects = [self._perfects_by_phase(state) for state in self._states]
        self._last_note_ms = max(state.notes[-1].ms for state in self._states)
        teams = [0] * setup.options[TEAMS.id]
        fresh = Room(team_sizes=teams, team_shares=teams.copy())
        self._room = msgspec.json.decode(saved, type=Room) if saved else fresh
        self._places: dict[int, int] = {}
        self._begin_phases(self._room.time)

    def take(self, move: Input) -> None:
        room, time, value = self._room, move.time, move.value
        if move.seat == len(room.heroes):
            room.heroes.append(Hero(self._smaller_team(), pace=room.boss.usual_pace))
        hero = room.heroes[move.seat]
        decisions = run.take(hero.run, self._states, self._material.down_ms, time, value)
        state = self._states[hero.run.difficulty]
        for decision in decisions:
            self._follow(move.seat, state, decision)
        if value in run.LATENESS_VALUES:
            hero.lateness_ms = value - run.ON_TIME
        elif value == REMOVE:
            hero.is_removed = True
        elif value in run.ENTER_VALUES:
            hero.show_life(state, time)
        elif 0 <= value <= rules.DEFEND and hero.run.is_in:
            hero.has_played = True
            hero.show_life(state, time)

    def settle(self, time: int) -> Frame:
        room, settled = self._room, time - SETTLE_MS
        elapsed_ms, room.time = time - room.time, time
        self._begin_phases(time)
        playing = [hero for hero in room.heroes if hero.is_playing(settled)]
        room.pace = room_pace(self._material.strength, playing)
        teams = [hero.team for hero in playing]
        room.team_sizes = [teams.count(team + 1) for team in range(len(room.team_sizes))]
        self._measure_delay(time)
        self._revive(playing, settled, elapsed_ms)
        self._settle_attack(playing, settled)
        self._fire_meter(settled)
        self._places = places_of(room.heroes)
        room.is_over = self._has_heard_everyone(time)
        return self._frame(settled)

    def summary(self) -> tuple[int, int, int | None]:
        return self._health, len(self._places), self._room.delay_ms

    def news_for(self, seat: int) -> tuple[int, int, int, int]:
        """The seat's place or 0, its team, its falls, and when it is back up after the last."""
        hero = self._room.heroes[seat]
        return self._places.get(seat, 0), hero.team, hero.run.falls, hero.up_at

    def seat_view(self, seat: int) -> run.Run:
        return self._room.heroes[seat].run

    def frontier(self, seat: int) -> int:
        return self._room.heroes[seat].run.frontier

    def result(self) -> Result | None:
        room = self._room
        if not room.is_over:
            return None
        places, teams = places_of(room.heroes), [0, *self._team_scores]
        won = int(room.boss.health == 0)
        return Result(
            ranks=tuple(places.get(seat, len(places) + 1) for seat in range(len(room.heroes))),
            figures=tuple(
                hero.figures() | {"won": won, "team_score": teams[hero.team]}
                for hero in room.heroes
            ),
        )

    def absentees(self) -> tuple[int, ...]:
        places = places_of(self._room.heroes)
        return tuple(seat for seat in range(len(self._room.heroes)) if seat not in places)

    def save(self) -> bytes:
        return msgspec.json.encode(self._room)

    def _follow(self, seat: int, state: rules.State, decision: Decision) -> None:
        """Give the room its part of what a player's own run has decided."""
        hero, kind = self._room.heroes[seat], decision.kind
        if kind in WORTHS:
            hero.show_life(state, decision.time)
            self._hit(seat, state.notes[decision.value].ms, decision)
        elif kind == "miss":
            hero.meet_note(self._chart, state.notes[decision.value].ms)
        elif kind == "stray":
            hero.stray()
            if decision.value == rules.DEFEND:
                hero.stray_defence_at = decision.time
        elif kind == "parry" and decision.time - hero.stray_defence_at > STRAY_DEFENCE_MS:
            hero.parried = decision.value
        elif kind == "fall":
            hero.is_down, hero.up_at = True, hero.run.safe_until

    def _hit(self, seat: int, note_ms: int, hit: Decision) -> None:
        room, boss, hero = self._room, self._room.boss, self._room.heroes[seat]
        hero.meet_note(self._chart, note_ms)
        difficulty, combo = hero.run.difficulty, hero.run.play.combo
        if combo % STREAK_STEP == 0:
            room.events.append(("streak", seat, combo))
        damage = hero.hit(self._chart, note_ms, WORTHS[hit.kind], hit.time)
        share = damage * 10**9 // self._perfects[difficulty]
        stored_percent = METER_PERCENT if combo >= COMBO else 0
        hero.damage += damage
        hero.share += share
        earned = damage + damage * stored_percent // 100
        hero.lately_earned += earned
        hero.phase_earned += earned
        if not damage or hit.time < room.time - MAX_LATE_MS:
            return
        if hero.team:
            room.team_shares[hero.team - 1] += share // max(1, room.team_sizes[hero.team - 1])
        perfect = self._phase_perfects[difficulty][boss.phase]
        harm = boss.part * damage * 1000 // (perfect * room.pace)
        boss.hurt(harm)
        boss.meter += harm * stored_percent // 100
        room.shots.append(seat)

    def _begin_phases(self, time: int) -> None:
        boss, starts = self._room.boss, self._material.phases_ms
        while boss.phase < bisect_right(starts, time):
            phase = boss.phase + 1
            attacks = sum(bisect_right(starts, ms) == phase for ms, _ in self._chart.attacks)
            boss.measure_paces(self._room.heroes, time)
            boss.begin_phase(self._material.strength, self._seed, len(starts) + 1 - phase, attacks)

    def _measure_delay(self, time: int) -> None:
        """It takes a third of the room, so that one odd phone cannot shift the sound for all."""
        if time < self._material.start_ms:
            present = [hero.lateness_ms for hero in self._room.heroes if hero.run.is_in]
            heard = [ms for ms in present if ms is not None]
            is_enough = heard and 3 * len(heard) >= len(present)
            self._room.delay_ms = median_low(heard) if is_enough else None

    def _revive(self, playing: list[Hero], settled: int, elapsed_ms: int) -> None:
        """If all who are up keep their combos, the time down is halved."""
        others = [hero for hero in playing if not hero.is_down]
        in_combo = sum(hero.run.play.combo >= COMBO for hero in others)
        help_ms = elapsed_ms * in_combo // max(1, len(others))
        for seat, hero in enumerate(self._room.heroes):
            if hero.is_down and hero.up_at > settled:
                hero.up_at -= help_ms
            elif hero.is_down:
                hero.is_down = False
                if hero.is_playing(settled):
                    self._room.events.append(("revival", seat, 0))

    def _settle_attack(self, playing: list[Hero], settled: int) -> None:
        """The room parries if half of it does."""
        boss, attacks = self._room.boss, self._chart.attacks
        if boss.attack == len(attacks) or settled < attacks[boss.attack][0] + rules.REACH_MS:
            return
        made = sum(hero.parried == boss.attack for hero in playing)
        is_parried = made > 0 and 2 * made >= len(playing)
        if boss.health:
            self._room.events.append(("parry" if is_parried else "blow", made, len(playing)))
        if is_parried:
            boss.parried += 1
            boss.hurt(self._material.strength.counter * PERMILLE)
        boss.attack += 1

    def _fire_meter(self, settled: int) -> None:
        """After the last note, it fires with whatever it has."""
        boss, full = self._room.boss, self._material.strength.strike * PERMILLE
        is_due = boss.meter >= full or settled >= self._last_note_ms + rules.REACH_MS
        if is_due and boss.meter and boss.health:
            self._room.events.append(("strike", 0, boss.meter // PERMILLE))
            boss.hurt(boss.meter)
            boss.meter = 0

    def _has_heard_everyone(self, time: int) -> bool:
        end_ms = self._chart.length_ms
        runs = (hero.run for hero in self._room.heroes)
        awaited = (r.is_in and end_ms - MAX_LATE_MS < r.frontier < end_ms for r in runs)
        return time >= end_ms and (time >= end_ms + LAST_CALL_MS or not any(awaited))

    def _frame(self, settled: int) -> Frame:
        room, boss = self._room, self._room.boss
        leaders = list(self._places)[:MAX_LEADERS]
        shots, events, room.shots, room.events = room.shots, room.events, [], []
        return Frame(
            time=room.time,
            health=self._health,
            meter=min(1000, boss.meter * 1000 // (self._material.strength.strike * PERMILLE)),
            phase=boss.phase,
            heroes="".join(str(_look(hero, settled)) for hero in room.heroes),
            leaders=[(seat, room.heroes[seat].figures()["share"]) for seat in leaders],
            teams=self._team_scores,
            shots=shots,
            events=events,
            delay_ms=room.delay_ms,
            ending=ending_of(room.heroes) if room.is_over else None,
        )

    @property
    def _health(self) -> int:
        """Rounded up, so that 0 means that the boss is down."""
        return -(-self._room.boss.health // PERMILLE)

    @property
    def _team_scores(self) -> list[int]:
        return [share // 1_000_000 for share in self._room.team_shares]

    def _smaller_team(self) -> int:
        teams = [hero.team for hero in self._room.heroes if hero.run.is_in]
        return min(range(1, len(self._room.team_shares) + 1), key=teams.count, default=0)

    def _perfects_by_phase(self, state: rules.State) -> list[int]:
        """A phase with hardly any notes counts as having more, or one hit would be worth it all."""
        starts = self._material.phases_ms
        perfects = [0] * (len(starts) + 1)
        for note in state.notes:
            perfects[bisect_right(starts, note.ms)] += best_damage(self._chart, note.ms)
        least = sum(perfects) // (4 * len(perfects))
        return [max(1, least, perfect) for perfect in perfects]


def _perfect(state: rules.State) -> int:
    return sum(damage_of(state.chart, note.ms, 3, combo) for combo, note in enumerate(state.notes))


def _look(hero: Hero, time: int) -> int:
    if not hero.is_playing(time):
        look = IDLE if hero.run.is_in else AWAY
    else:
        look = DOWN if hero.is_down else IN_COMBO if hero.run.play.combo >= COMBO else UP
    return look + LOOKS * (hero.team == 2)
