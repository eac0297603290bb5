"""Pixel Carnival: a samba school's drums under the pulse waves of an 8-bit console."""

from tools.songs.drums import Kit
from tools.songs.score import Section, Song
from tools.songs.synth import Patch

VERSE = """
    B4:2 D5:1 F#5:2 E5:2 D5:9 | r:2 D5:2 E5:2 G#5:3 E5:2 D5:2 B4:3 |
    C5:2 E5:1 G5:2 F#5:2 E5:9 | r:2 C5:2 D5:2 F#5:3 D5:2 C5:2 A4:3 |
    D5:2 F#5:1 A5:2 G5:2 F#5:9 | r:2 E5:2 G#5:2 B5:3 G#5:2 E5:2 D5:3 |
    C5:2 E5:1 A5:2 G5:2 E5:9 | r:2 F#5:2 E5:2 D5:3 E5:2 F#5:2 A5:3
"""
HOOK = """
    G5:10 E5:3 G5:3 | A5:3 G5:3 Eb5:2 C5:2 Eb5:3 G5:3 |
    F#5:10 D5:3 F#5:3 | G#5:3 B5:3 G#5:2 E5:2 D5:3 B4:3 |
    E5:10 A5:3 C6:3 | B5:3 A5:3 F#5:2 D5:2 E5:3 F#5:3 |
    G5:10 B5:3 D6:3 | D6:3 B5:3 G5:2 F5:2 G5:3 B5:3
"""
HOOK_CHORDS = "Cmaj7 Cm Bm7 E7 Am7 D7 Gmaj7 G7 "
# The bell answers while the lead holds a note.
ANSWERS = """
    r:3 C6:1 E6:2 G6:2 E6:2 r:6 | r:16 | r:3 B5:1 D6:2 F#6:2 D6:2 r:6 | r:16 |
    r:3 A5:1 C6:2 E6:2 C6:2 r:6 | r:16 | r:3 B5:1 D6:2 G6:2 D6:2 r:6 | r:16
"""

REST = "................ "
HELD = "x--------------- "
SURDO = "1...0..11...0.0. "
TAMBORIM = "x.xx.x.x..x.x.x. x.x.x.x..x.x.xx. "
AGOGO = "1..1..0.0.1..0.. "
SHAKER = "xooxxooxxooxxoox "
SAMBA_BASS = "0--22--00--22--0 "

CHORUS_BAND = {
    "lead": HOOK,
    "pad": HELD,
    "arp": "3453453453453454",
    "stab": "x-.x-.x-..x-.x-.",
    "bass": SAMBA_BASS,
    "kick": "x..ox..ox..ox..o",
    "surdo": SURDO,
    "snare": "o..x..x.o.x..x.o " * 7 + "x.xx.xx.xxxx....",
    "tamborim": "x.xxx.x.xxx.xxx. xxxxx.x.xxxxxxx.",
    "agogo": AGOGO,
    "hat": SHAKER,
}

SECTIONS = (
    Section(
        "intro",
        "Gmaj7 E7 Am7 D7",
        {
            "stab": "x-.x-.x-..x-.x-.",
            "agogo": AGOGO,
            "surdo": REST + SURDO * 3,
            "tamborim": REST * 2 + TAMBORIM,
            "cuica": REST + "........1.1.0... ",
            "hat": SHAKER,
        },
        easy="x.....x...x.....",
        medium="x..x..x...x..x..",
        hard="X..x..x.x.x.xx..",
        expert="X.xxx.xxx.X.xxx.",
        brightness=(0.5, 0.9),
    ),
    Section(
        "verse",
        "Gmaj7 E7 Am7 D7 Bm7 E7 Am7 D7",
        {
            "lead": VERSE,
            "stab": "x-.x-..x-.x-.... ..x-..x-.x-..x-.",
            "bass": SAMBA_BASS,
            "kick": "x..ox..ox..ox..o",
            "surdo": SURDO,
            "tamborim": TAMBORIM,
            "cuica": REST * 3 + "1.1.0........... ",
            "hat": SHAKER,
        },
        easy="x..x...h........ ..x...x..x......",
        # The first holds have one tap under them, and the later ones two.
        medium="x..x...h....x... ..x.x.x..x.x.x.. " * 2 + "X..x...h..x.x... ..x.x.x..x.x.x.. " * 2,
        hard="X.xx.x.h..x.x.x. X.xxx.x..x.x.xx.",
        expert="X.xxxx.h..xx..x. X.xxx.xxxx.xxxx.",
        brightness=(0.7, 0.9),
    ),
    Section(
        "build",
        "Em7 A7 Dm7 G7",
        {
            "lead": "B4:3 D5:3 E5:10 | C#5:3 E5:3 G5:10 | D5:3 F5:3 A5:10 | G5:3 B5:3 D6:10",
            "arp": "0123123423453456",
            "bass": "0--0--0-0--0--3-",
            "kick": "x...x...x...x...",
            "surdo": SURDO,
            "snare": "x..x..x.x..x..x. " * 2 + "xooxooxoxooxooxo xxxxxxxxxxxx....",
            "tamborim": "x.xxx.xxx.xxx.xx",
            "hat": SHAKER,
        },
        easy="x..x..h.........",
        medium="X..x..h...x.x... " * 3 + "x..x..x.x.X.....",
        hard="X..x..h.x.xx..x. " * 3 + "X.xxx.xxx.X.....",
        expert="X.xxx.h.xx.xx.x. " * 3 + "xxxxxxxxx.X.....",
        brightness=(0.6, 1),
    ),
    Section(
        "chorus",
        HOOK_CHORDS,
        CHORUS_BAND,
        easy="h.........x..x.. x.....x...x.....",
        medium="h..x..x...x..x.. X..x..x.x.x..x..",
        hard="h..xx.x.x.X..X.. X..x..X.x.x.xxx.",
        expert="h.xx.xx.x.X.xxx. X.xxx.X.xxxxxxxx",
    ),
    Section(
        "bridge",
        "Cm7 F7 Bbmaj7 Gm7 Am7b5 D7 Gmaj7 G7",
        {
            # The drums have the street to themselves for four bars, before the lead comes back.
            "lead": "r:16 | " * 4 + "Eb5:12 C5:4 | F#5:12 A5:4 | B5:12 G5:4 | D6:12 r:4",
            "pad": REST * 4 + HELD * 4,
            "bass": "0--0--2-....0-2-",
            "kick": "x..x..x.....x...",
            "surdo": "0..0..0.....1.0.",
            "snare": "x..x..x.ooooxxx. x..x..x.xoxoxoxo",
            "tamborim": "x.xxx.x.xxx.x.x.",
            "agogo": "1.1.0.0.1.1.0.0.",
            "cuica": "........1.1.0... ........0.1.1.1.",
            "hat": SHAKER,
        },
        easy="x..x..x......... " * 4 + "h...........x... " * 4,
        medium="x..x..X.....x.x. " * 4 + "h..x..x.....x.x. " * 4,
        hard="X..x..X.xxx.x... " * 4 + "h..x..x.x.x.X.x. " * 4,
        expert="X.xxx.X.xxxxxxx. " * 4 + "h.xx..x.xx..X.x. " * 4,
        brightness=(0.5, 1),
    ),
    Section(
        "finale",
        HOOK_CHORDS * 2,
        CHORUS_BAND | {"bell": ANSWERS, "cuica": REST + "........1.1.0... "},
        easy="h.........x..... X.....x...x.....",
        medium="h..x..x.x.x..x.. X..x..X...x..x..",
        hard="h..xx.x.x.X..X.. X..x..X.xxx.xxx.",
        expert="h.xx.xx.xxxxxxx. X.xxxxxxxxxxxxxx",
    ),
    Section(
        "outro",
        "Cmaj7 Am7 D7",
        {
            "lead": "G5:10 E5:3 G5:3 | E5:10 C5:3 E5:3 | D5:3 F#5:3 A5:2 C6:2 A5:3 F#5:3",
            "stab": "x-.x-.x-..x-.x-.",
            "bass": SAMBA_BASS,
            "surdo": SURDO,
            "agogo": AGOGO,
            "tamborim": "x.xxx.x.xxx.xxx.",
            "hat": SHAKER,
        },
        easy="h.........x..... " * 2 + "x.....x...x.....",
        medium="h..x..x...x..x.. " * 2 + "x..x..x.x.x..x..",
        hard="h..xx.x.x.X..x.. " * 2 + "X..x..X.x.X..x..",
        expert="h.xx..x.x.X.xxx. " * 2 + "X.xxx.X.x.X.xxx.",
        brightness=(0.9, 0.6),
    ),
)

SONG = Song(
    id="pixel-carnival",
    title="Pixel Carnival",
    key="G major",
    bpm=108,
    sections=SECTIONS,
    last_chord="Gmaj7",
    first_charted_bar=2,
    attack_bars=(8, 16, 24, 32, 40),
    danger_bars=((12, 14), (20, 22), (34, 36), (44, 46)),
    patches={
        "lead": Patch(
            "square",
            9000,
            2400,
            0.06,
            resonance=0.7,
            decay_s=0.08,
            sustain=0.7,
            release_s=0.015,
            gate=0.6,
            vibrato_cents=28,
            pick=0.4,
            scoop_cents=40,
        ),
        "bell": Patch("chip", 12_000, 3000, 0.05, decay_s=0.07, sustain=0.1, gate=0.5),
        "arp": Patch("chip", 12_000, 2500, 0.03, decay_s=0.035, sustain=0.05, gate=0.5, pick=0.4),
        "stab": Patch("pulse", 10_000, 1800, 0.04, decay_s=0.06, sustain=0.15, gate=0.3),
        "bass": Patch("stairs", 6000, 900, 0.05, sustain=0.6, release_s=0.015, pick=0.12),
        "pad": Patch(
            "stairs",
            1500,
            2000,
            0.5,
            attack_s=0.1,
            sustain=1,
            release_s=0.2,
            unison=3,
            detune_cents=8,
            pick=0,
        ),
    },
    kit=Kit(kick_hz=62, kick_s=0.12, drive=1.6, snare_hz=280, gate_s=0.09, hat_hz=6000),
    reverb_s=1.2,
    pump=0.2,
    trims_db={"kick": -4, "snare": -3, "arp": -3.5, "pad": -2, "bass": -1, "hat": 1},
)
