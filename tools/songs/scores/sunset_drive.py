"""Sunset Drive: warm saws, a galloping bass and a big gated snare, at cruising speed."""

from tools.songs.drums import Kit
from tools.songs.score import Section, Song
from tools.songs.synth import Patch

HOOK = """
    A4:3 C5:3 E5:2 E5:4 D5:2 C5:2 | D5:3 B4:3 G4:6 G4:2 B4:2 |
    C5:3 E5:3 A5:2 A5:4 G5:2 E5:2 | G5:3 E5:3 B4:6 D5:2 B4:2 |
    A4:3 C5:3 E5:2 E5:4 D5:2 C5:2 | D5:3 B4:3 G5:6 F5:2 D5:2 |
    E5:3 G5:3 C6:2 B5:4 A5:2 G5:2 | G#5:3 E5:3 B4:6 D5:2 B4:2
"""
HOOK_CHORDS = "Fmaj7 G Am7 Em7 Fmaj7 G C E"
DESCANT = "A5:8 C6:8 | B5:12 D6:4 | E6:8 C6:8 | B5:16 | A5:8 C6:8 | B5:12 D6:4 | G6:8 E6:8 | E6:16"
TEASER = "A5:3 C6:3 E6:2 E6:8 | C6:3 A5:3 E5:10 | A5:3 C6:3 E6:2 E6:8 | D6:3 B5:3 G5:10"

REST = "................ "
HELD = "x--------------- "
FOUR = "x...x...x...x... "
BACKBEAT = "....x.......x... "
GALLOP = "0-000-0-0-000-3- "

CHORUS_BAND = {
    "lead": HOOK,
    "pad": HELD,
    "arp": "0234023402340543",
    "bass": "0-3-0-3-0-3-0-3-",
    "kick": FOUR,
    "snare": BACKBEAT,
    "tom": REST * 3 + "..........33.21.",
    "hat": "o.x.o.xoo.x.o.xo",
}

SECTIONS = (
    Section(
        "intro",
        "Am7 Am7 Fmaj7 G",
        {
            "pad": HELD,
            "bell": TEASER,
            "arp": "0.2.3.2.4.2.3.2.",
            "kick": REST * 2 + "x.......x....... " * 2,
            "tom": REST * 3 + "........3.3.2.1.",
        },
        easy="x.......x.......",
        medium="x..x..x.x...x...",
        hard="x.xxx.x.x.x.x.x.",
        expert="X.xxx.x.X.x.X.x.",
        brightness=(0.2, 0.7),
    ),
    Section(
        "verse",
        "Am7 Am7 Fmaj7 G Am7 C Dm7 Em7",
        {
            "pad": HELD,
            "bass": GALLOP,
            "bell": """
                r:16 | r:8 E5:4 G5:4 | A5:8 E5:8 | D5:16 |
                E5:6 C5:2 A4:8 | r:4 E5:4 G5:4 E5:4 | F5:6 E5:2 D5:8 | E5:8 G5:4 B5:4
            """,
            "stab": REST + "........x--..... x--............. x--............. ",
            "kick": "x.......x....... x.......x.x.....",
            "snare": BACKBEAT,
            "tom": REST * 7 + "..........321.0.",
            "hat": "x.o.x.o.x.o.x.o.",
        },
        easy="x...x.......x... x...x...X....... X...x.......x... x...x...x....... "
        + "x...x.......x... x...x...x....... " * 2,
        medium="x...x.x.x...x.x. x...x.x.X.x.x.x.",
        hard="X.xxx.x.x.xxx.x. x.xxx.x.X.xxx.x.",
        expert="X.xxX.x.X.xxX.x. X.xxX.X.X.xxX.x.",
        brightness=(0.6, 0.8),
    ),
    Section(
        "build",
        "Dm7 Fmaj7 Gsus G",
        {
            "pad": HELD,
            "bass": GALLOP,
            "arp": "0123012301230123",
            "lead": "D5:4 E5:4 F5:8 | E5:4 F5:4 A5:8 | G5:4 C6:4 D6:8 | B5:8 r:8",
            "kick": FOUR,
            "snare": BACKBEAT * 2 + "o.o.x.o.o.o.x.o. ooooxoxoxxxx....",
            "hat": "o.x.o.x.o.x.o.x.",
        },
        easy=FOUR,
        medium="X...x...x.x.x.x. " * 2 + "x.x.x.x.x.x.x.x. " * 2,
        hard="X.xxx.x.x.xxx.x. " * 2 + "X.x.X.x.x.x.x.x. xxxxx.x.xxx.....",
        expert="X.xxXxx.X.xxXxx. " * 2 + "X.x.X.x.X.x.X.x. XxxxXxxxXxxx....",
        brightness=(0.6, 1),
    ),
    Section(
        "chorus",
        HOOK_CHORDS,
        CHORUS_BAND,
        easy="X.......x...x... x.....x.....x... x.......x...x... x.....x.....x...",
        medium="X..x..x.X...x.x. x..x..X.....x.x.",
        hard="X.xxx.x.X.xxx.x. X.xx..X.x.xxx.x.",
        expert="X.xxx.x.XxxxX.x. X.xxxxX.xxxxX.x.",
    ),
    Section(
        "bridge",
        "Dm7 Am7 Fmaj7 E",
        {
            "pad": HELD,
            "bell": "F5:6 E5:2 D5:8 | E5:6 C5:2 A4:8 | A4:4 C5:4 E5:4 A5:4 | G#5:8 B5:8",
            "arp": "0.2.3.2.4.2.3.2.",
            "bass": "0---------------",
            "kick": REST * 2 + "x.......x....... " + FOUR,
            "tom": REST * 3 + "3.3.2.221.1.....",
        },
        easy="x.......x.......",
        medium="x.....x.x....... " * 2 + FOUR + "x.x.x.x.x.x.....",
        hard="x...x.x.x...x.x. " * 2 + "x.x.x.x.x.x.x.x. X.x.x.xxx.x.....",
        expert="X.x.x.X.X.x.x.x. " * 2 + "X.x.X.x.X.x.X.x. X.x.X.xxX.X.....",
        brightness=(0.3, 0.7),
    ),
    Section(
        "finale",
        HOOK_CHORDS,
        CHORUS_BAND | {"bell": DESCANT, "open_hat": "..x...x...x...x."},
        easy="X.......x...x... x..x..x.....x... x.......x...x... x..x..x.....x...",
        medium="X..x..x.X...x.x. X..x..X...x.x.x.",
        hard="X.xxx.x.X.xxx.x. X.xxx.X.x.xxx.x.",
        expert="X.xxXxX.XxxxX.x. X.xxxxX.XxxxX.X.",
    ),
    Section(
        "outro",
        "Am7 Fmaj7 G",
        {
            "pad": HELD,
            "bell": "A5:3 C6:3 E6:2 E6:8 | A5:3 C6:3 E6:2 E6:8 | D6:3 B5:3 G5:6 B5:4",
            "arp": "0.2.3.2.4.2.3.2.",
            "bass": "0-------0-------",
            "kick": "x.......x.......",
        },
        easy="x.......x.......",
        medium="x..x..x.x...x...",
        hard="x.xxx.x.X.x.x.x.",
        expert="X.xxx.X.X.x.X.x.",
        brightness=(0.8, 0.4),
    ),
)

SONG = Song(
    id="sunset-drive",
    title="Sunset Drive",
    key="A minor",
    bpm=96,
    sections=SECTIONS,
    last_chord="Am7",
    first_charted_bar=2,
    attack_bars=(8, 16, 24, 32),
    danger_bars=((12, 14), (20, 22), (28, 30)),
    patches={
        "lead": Patch("saw", 8000, 2600, 0.12, unison=3, detune_cents=9, vibrato_cents=16),
        "bell": Patch("glass", 9000, 1400, 0.12, decay_s=0.25, sustain=0.1, pick=0.2),
        "arp": Patch("square", 7000, 900, 0.05, decay_s=0.07, sustain=0.15, pick=0.55),
        "stab": Patch("saw", 8000, 1500, unison=3, detune_cents=12, sustain=0.3),
        "bass": Patch("saw", 4500, 380, 0.05, resonance=1.2, sine=0.5, pick=0.32),
        "pad": Patch(
            "saw",
            1400,
            2200,
            0.8,
            attack_s=0.2,
            sustain=1,
            release_s=0.4,
            unison=5,
            detune_cents=14,
            pick=0,
        ),
    },
    kit=Kit(kick_hz=55, kick_s=0.28, drive=1.4, snare_hz=175, gate_s=0.28, hat_hz=6500),
    reverb_s=2.8,
    pump=0.5,
)
