"""The songs that the charter is examined on, and the styles that they are played in."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Style:
    """Bars to choose from, a sixteenth to a letter: `x` strikes, `o` softly or muted, `-` holds."""

    kick: str
    snare: str
    hat: str
    bass: str
    chords: str
    instrument: str
    singer: bool = False
    swung_steps: int = 2
    """Swing delays every other eighth, or with 1 every other sixteenth."""


BACKBEAT = "....x.......x..."
STYLES = {
    "synthpop": Style(
        kick="x...x...x...x... x.....x.x....... x.......x.x.....",
        snare=BACKBEAT,
        hat="x.o.x.o.x.o.x.o. ..x...x...x...xo",
        bass="x.x.x.x.x.x.x.x. x--x--x-x--x--x- x-....x-x-..x.x.",
        chords="x--x--x---x-x--- x-----x-----x--- ..x-..x-...x-.x-",
        instrument="saw",
    ),
    "house": Style(
        kick="x...x...x...x...",
        snare=f"{BACKBEAT} ....x.......x..o",
        hat="..x...x...x...x. ..x...x..ox...x.",
        bass="..x-..x-..x-..x- ..x-..x-..x-.x.x",
        chords="x-.x-.x-..x-.... ...x-.x-......x-",
        instrument="saw",
    ),
    "funk": Style(
        kick="x..x..x...x..... x......x..x..x.. x.x.......xx....",
        snare="....x..o.o..x... ....x.......x..o",
        hat="x.x.x.x.x.x.x.x. x.xox.x.x.x.x.o.",
        bass="x-.x..x-..x..x.. x--....x.xx-..x.",
        chords="..x....x..x-.... x-.x......x..x..",
        instrument="keys",
        swung_steps=1,
    ),
    "shuffle": Style(
        kick="x.......x....... x.....x.x.....o.",
        snare=f"{BACKBEAT} ....x.....o.x...",
        hat="x...x.o.x...x.o. x.o.x.o.x.o.x.o.",
        bass="x--.x--.x--.x--. x--.x-x-x--.x--.",
        chords="x-....x-........ ..x-....x-....x-",
        instrument="keys",
        singer=True,
    ),
    "ballad": Style(
        kick="x.....x.x....... x......xx.......",
        snare=BACKBEAT,
        hat="o.o.o.o.o.o.o.o. x...o...x...o...",
        bass="x-----x-x------- x----------x--x-",
        chords="x-o-o-x-o-o-x-o- x--o--x-x---o-o-",
        instrument="strings",
        singer=True,
    ),
    "waltz": Style(
        kick="x........... x.........o.",
        snare="....o...o... ........x...",
        hat="x...o.o.o... x...o...o...",
        bass="x-------.... x-------x-x-",
        chords="....x-..x-.. x---o-o-o---",
        instrument="strings",
        singer=True,
    ),
    "breaks": Style(
        kick="x.........x..... x.x.......x..... x.....x...x.....",
        snare=f"{BACKBEAT} ....x..o.o..x...",
        hat="x.x.x.x.x.x.x.x. ..x...x.o.x...x.",
        bass="x---------x----- x-----x-------..",
        chords="x-------........ ......x-----x---",
        instrument="saw",
    ),
    "rock": Style(
        kick="x.......x.x..... x.....x.x.....x. x.x...x...x.....",
        snare=BACKBEAT,
        hat="x.o.x.o.x.o.x.o. x...x...x...x...",
        bass="x-x-x-x-x-x-x-x- x-----x-x-----x-",
        chords="x-o.o.x-o.o.x-o. x-----x-------x- x---..x-..x-x--- o.o.o.o.o.o.x---",
        instrument="guitar",
        singer=True,
    ),
    "punk": Style(
        kick="x...x.x.x...x.x. x.....x.x.x.....",
        snare=f"{BACKBEAT} ....x.....x.x...",
        hat="x.x.x.x.x.x.x.x. x...x...x...x...",
        bass="x-x-x-x-x-x-x-x-",
        chords="x-x-x-x-x-x-x-x- x---x-x---x-x-x-",
        instrument="guitar",
        singer=True,
    ),
    "metal": Style(
        kick="xxxxxxxxx...x.x. x.xxx.xxx.xxx... x..x..x...x.xx.. x.x.x.x.x.x.x.x.",
        snare=f"{BACKBEAT} ........x.......",
        hat="x...x...x...x... x.......x.......",
        bass="x-xxx-xxx-xxx--- x--x--x---x-x--- x-x-x-x-x-x-x-x-",
        chords="o.ooo.ooo.oox--- x--o..o...o.x--- o.o.x-o.o.x-o.o. x-------x-----x-",
        instrument="guitar",
    ),
}


@dataclass(frozen=True)
class Song:
    style: str
    bpm: float
    suffix: str
    swing: float = 0.5
    """The share of a pair of notes that the first one takes."""
    ramp: float = 0
    """The share by which the tempo rises from start to end."""
    wander: float = 0
    """The share by which a live band's tempo strays."""
    jitter_ms: float = 0
    is_quiet_at_first: bool = False
    noise_db: float | None = None
    """Against the whole mix."""
    reverb_s: float = 0
    seconds: float = 50

    @property
    def name(self) -> str:
        return f"{self.style}-{self.bpm}.{self.suffix}"

    @property
    def drifts(self) -> bool:
        return bool(self.ramp or self.wander)

    @property
    def traits(self) -> list[str]:
        has = {
            "swing": self.swing > 0.5,
            "quiet opening": self.is_quiet_at_first,
            "noise": self.noise_db is not None,
            "drift": self.drifts,
            "reverb": self.reverb_s > 0,
            "distortion": STYLES[self.style].instrument == "guitar",
        }
        return [trait for trait in has if has[trait]] or ["clean"]


QUICK = (
    Song("synthpop", 117.3, "wav"),
    Song("metal", 163.7, "mp3", jitter_ms=4, reverb_s=1.1),
    Song("shuffle", 131.9, "flac", swing=0.66, jitter_ms=5, noise_db=-22),
    Song("rock", 108.4, "ogg", wander=0.015, jitter_ms=7, reverb_s=1.4),
    Song("ballad", 72.6, "flac", is_quiet_at_first=True, jitter_ms=6, reverb_s=2.6),
    Song("house", 126.2, "opus", is_quiet_at_first=True),
)
SONGS = (
    *QUICK,
    Song("synthpop", 88.8, "mp3", reverb_s=2.8, is_quiet_at_first=True),
    Song("synthpop", 143.1, "ogg", ramp=0.05),
    Song("synthpop", 101.5, "flac", noise_db=-10),
    Song("house", 134.6, "mp3", reverb_s=1.8, noise_db=-18),
    Song("funk", 93.4, "mp3", swing=0.6, noise_db=-16),
    Song("funk", 111.7, "wav", wander=0.01, jitter_ms=6),
    Song("funk", 82.3, "opus", swing=0.64, is_quiet_at_first=True),
    Song("shuffle", 168.2, "mp3", swing=0.62, wander=0.012, jitter_ms=7, reverb_s=1.2),
    Song("shuffle", 97.9, "ogg", swing=0.67, jitter_ms=4),
    Song("ballad", 70.4, "mp3", wander=0.025, jitter_ms=9, reverb_s=2, noise_db=-26),
    Song("ballad", 84.7, "wav", ramp=-0.04, jitter_ms=5, is_quiet_at_first=True),
    Song("waltz", 152.3, "flac", jitter_ms=6, reverb_s=1.9),
    Song("breaks", 174.4, "mp3"),
    Song("breaks", 186.9, "opus", is_quiet_at_first=True, reverb_s=2.2),
    Song("rock", 122.8, "mp3", jitter_ms=6, reverb_s=1.6, is_quiet_at_first=True),
    Song("rock", 139.5, "flac", ramp=0.03, wander=0.008, jitter_ms=8, noise_db=-15),
    Song("rock", 78.2, "wav", swing=0.65, jitter_ms=7, reverb_s=2.2),
    Song("punk", 191.6, "mp3", wander=0.015, jitter_ms=7, noise_db=-20),
    Song("punk", 177.1, "ogg", jitter_ms=5),
    Song("metal", 199.3, "flac", jitter_ms=3),
    Song("metal", 147.6, "opus", wander=0.01, jitter_ms=6, reverb_s=1.5, is_quiet_at_first=True),
    Song("metal", 104.9, "mp3", jitter_ms=5, reverb_s=2, noise_db=-24),
)
FOUR_MINUTES = Song("rock", 128.7, "mp3", jitter_ms=5, reverb_s=1.5, seconds=240)
