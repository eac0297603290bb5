"""Zero Gravity: drum and bass, with a two-step break over a detuned bass that churns."""

from tools.songs.drums import Kit
from tools.songs.score import Section, Song
from tools.songs.synth import Patch

HOOK = """
    B5:12 G5:2 A5:2 | B5:4 D6:2 B5:4 A5:2 G5:4 | E5:12 G5:2 A5:2 | B5:4 G5:2 E5:4 G5:2 B5:4 |
    C6:12 B5:2 A5:2 | E5:4 A5:2 C6:4 B5:2 A5:4 | F#5:12 A5:2 B5:2 | D#6:4 B5:2 F#5:4 A5:2 F#5:4
"""
HOOK_CHORDS = "Em9 Em9 Cmaj7 Cmaj7 Am9 Am9 Bm7 B7 " * 2
BEACON = "E6:6 B5:10 | r:4 F#6:6 G6:6 | E6:6 B5:10 | r:4 D6:6 B5:6"

REST = "................ "
HELD = "x--------------- "
FOUR = "x...x...x...x... "
EIGHTHS = "x.x.x.x.x.x.x.x. "
TWO_STEP = "x.........x..... x.x.......x..... "
BREAK = "....x..o.o..x... ....x..o....x..o "
ORBIT = "0.3.2.4.3.5.4.2. "
# The bass holds through one bar, and bounces through the next.
REESE = "0-----------3-2- 0---0-3---2-0--- "

CHORUS_BAND = {
    "lead": HOOK,
    "pad": HELD,
    "arp": ORBIT,
    "bass": REESE,
    "kick": TWO_STEP,
    "snare": BREAK * 3 + "....x..o.o..x... ....x.x.xox.xxxx",
    "rim": "..o...x.x.....x.",
    "hat": "xoxoxoxoxoxoxoxo",
    "open_hat": "......x.........",
}

SECTIONS = (
    Section(
        "intro",
        "Em9 Em9 Cmaj7 Cmaj7 " * 2,
        {
            "pad": HELD,
            "bell": BEACON,
            "arp": ORBIT,
            "kick": REST * 2 + "x............... " * 2 + TWO_STEP * 2,
            "rim": "....x.......x...",
            "hat": REST * 4 + EIGHTHS * 4,
        },
        easy="x.....x......... ....x.....x.....",
        medium="x.....x.....x... x...x.....x.....",
        hard="x...x.x...x.x... x.x.x.....x.x...",
        expert="x.x.x.x...x.x.x. X...x.x.x.x.x...",
        brightness=(0.2, 0.8),
    ),
    Section(
        "verse",
        "Em Em Em F Em Em C D " * 2,
        {
            "pad": REST * 8 + HELD * 8,
            "bass": REESE,
            "stab": "......x-........ ....x-....x-....",
            "arp": REST * 8 + ORBIT * 8,
            "kick": TWO_STEP,
            "snare": BREAK,
            "rim": "..o...x.x.....x.",
            "tom": REST * 7 + "......3.2.1.....",
            "hat": "x.xox.xox.xox.xo",
        },
        easy="h............... X.........x.....",
        medium="h...x.......x... x...x.....x.x...",
        hard="h...x.x...x.x... X...x.x...x.x... " * 4 + "h...x.x...x.x... X...x.x.x...X... " * 4,
        expert="h...x.x.x.x.x.x. X.x.x.x...x.X... " * 4 + "h.x.x.x.x.x.x.x. X.x.X.x...x.X... " * 4,
        brightness=(0.6, 1),
    ),
    Section(
        "build",
        "Am9 Am9 Bm7 Bm7 Cmaj7 Cmaj7 Bsus B7",
        {
            "lead": "A4:16 | C5:8 E5:8 | B4:16 | D5:8 F#5:8 | E5:16 | G5:8 B5:8 | F#5:16 | B5:16",
            "pad": HELD,
            "arp": "0.1.2.3.1.2.3.4. 2.3.4.5.3.4.5.6.",
            "kick": "x.......x....... " * 4 + FOUR * 4,
            "snare": FOUR * 4 + EIGHTHS * 2 + "xoxoxoxoxoxoxoxo xxxxxxxxxxxx....",
            "hat": EIGHTHS,
        },
        easy="h............... x.......x.......",
        medium="h.......x....... X.......x...x... " * 3 + "h...x...x...x... x...x...X.......",
        hard="h...x...x...x... X...x...X...x.x. " * 2 + "h.x.x.x.x.x.x.x. x.x.x...X....... " * 2,
        expert="h.x.x.x.x.x.x.x. X.x.x.x.X.x.x.x.",
        brightness=(0.3, 1),
    ),
    Section(
        "chorus",
        HOOK_CHORDS,
        CHORUS_BAND,
        easy="h............... X.....x......... h............... x.....x.........",
        medium="h...x.......x... X...x.x...x.x...",
        hard="h...x.x...x.x... X...x.x.x...X... h...x.x...x.x.x. x.x.x.x.x...X...",
        expert="h.x.x.x...x.X.x. X...x.x.x.x.X...",
    ),
    Section(
        "bridge",
        "Cmaj7 Cmaj7 Gmaj7 Gmaj7 Am9 Am9 Bsus B7",
        {
            "lead": "E5:16 | G5:16 | F#5:16 | D5:16 | E5:16 | A5:16 | B5:16 | F#5:4 A5:4 B5:8",
            "pad": HELD,
            "arp": ORBIT,
            "bass": "0---------------",
            "kick": "x............... " * 6 + FOUR * 2,
            "snare": "........x....... " * 6 + EIGHTHS + "xoxoxoxoxxxx....",
            "rim": "....x.......x...",
        },
        easy="h............... " * 7 + "x.......X.......",
        medium="h.......x....... " * 6 + "h...x...x...x... x...x...X.......",
        hard="h...x.x.x...x... " * 6 + "h.x.x.x.x.x.x.x. x.x.x...X.......",
        expert="h...x.x.x...x.x. " * 6 + "h.x.x.x.x.x.x.x. X.x.X.x.X.......",
        brightness=(0.2, 0.8),
    ),
    Section(
        "finale",
        HOOK_CHORDS,
        CHORUS_BAND | {"stab": "......x-..x-.... x-..x-....x-....", "open_hat": "......x.......x."},
        easy="h............... X.....x.........",
        medium="h...x.....x.x... X...x.x.....X...",
        hard="h...x.x...x.x... X...x.x.x...X... h.x.x.x...x.x.x. x.x.x.x.....X...",
        expert="h.x.x.x.x.x.X.x. X.x.X.x...x.X...",
    ),
    Section(
        "outro",
        "Em9 Em9 Cmaj7 Cmaj7 Em9 Em9 Cmaj7 Bm7",
        {
            "pad": HELD,
            "bell": BEACON,
            "arp": ORBIT,
            "bass": REESE,
            "kick": TWO_STEP,
            "snare": BREAK * 2 + REST * 4,
            "rim": "....x.......x...",
            "hat": EIGHTHS,
        },
        easy="h............... x.........x.....",
        medium="h.....x.....x... x...x.....x.....",
        hard="h...x.x...x.x... X...x.....x.x...",
        expert="h...x.x.x.x.x.x. X.x.x.x...x.x...",
        brightness=(0.9, 0.3),
    ),
)

SONG = Song(
    id="zero-gravity",
    title="Zero Gravity",
    key="E minor",
    bpm=172,
    sections=SECTIONS,
    last_chord="Em9",
    first_charted_bar=3,
    attack_bars=(16, 24, 32, 40, 56, 64),
    danger_bars=((20, 23), (36, 39), (58, 61), (68, 71)),
    patches={
        "lead": Patch(
            "stairs",
            9000,
            3000,
            0.1,
            sustain=0.75,
            release_s=0.02,
            gate=0.5,
            unison=5,
            detune_cents=13,
            vibrato_cents=14,
            pick=0.4,
            scoop_cents=60,
        ),
        "bell": Patch("glass", 10_000, 1800, 0.1, decay_s=0.18, sustain=0.05, pick=0.3),
        "arp": Patch("pulse", 9000, 900, 0.035, resonance=2, decay_s=0.05, sustain=0.1, pick=0.6),
        "stab": Patch("saw", 9000, 1200, 0.05, unison=5, detune_cents=20, sustain=0.2),
        "bass": Patch(
            "saw",
            2400,
            480,
            0.09,
            resonance=1.7,
            sustain=0.9,
            release_s=0.02,
            unison=3,
            detune_cents=38,
            sine=0.6,
            pick=0.3,
        ),
        "pad": Patch(
            "glass",
            900,
            1700,
            0.7,
            attack_s=0.25,
            sustain=1,
            release_s=0.5,
            unison=5,
            detune_cents=12,
            pick=0,
        ),
    },
    kit=Kit(kick_hz=54, kick_s=0.15, drive=2.6, snare_hz=245, gate_s=0.12, hat_hz=8500),
    reverb_s=2.4,
    pump=0.45,
    trims_db={"snare": 2, "bass": 1, "lead": -1.5, "rim": 1, "hat": 1},
)
