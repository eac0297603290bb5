"""Velvet Orbit: a half-time lounge ballad, with long sung notes over an electric piano."""

from tools.songs.drums import Kit
from tools.songs.score import Section, Song
from tools.songs.synth import Patch

VERSE = """
    r:4 G4:2 Bb4:2 C5:4 D5:2 Eb5:2 | Eb5:8 C5:4 Ab4:4 |
    D5:8 r:2 Bb4:2 C5:2 D5:2 | G4:4 Bb4:4 D5:8 |
    C5:8 Eb5:4 G5:4 | F5:8 r:2 D5:2 C5:2 Ab4:2 |
    B4:4 D5:4 F5:8 | Eb5:8 C5:4 G4:4
"""
HOOK = """
    G5:8 Eb5:2 F5:2 G5:4 | F5:8 D5:4 Bb4:4 |
    D5:2 F5:2 G5:4 Bb5:8 | G5:12 Eb5:2 F5:2 |
    Ab5:8 G5:2 F5:2 Eb5:4 | F5:8 D5:4 F5:4 |
    Eb5:2 G5:2 C6:4 Bb5:8 | B5:8 G5:4 D5:4
"""
HOOK_CHORDS = "Abmaj7 Bb7 Gm7 Cm9 Fm9 Bb7 Ebmaj7 G7"
# The bell answers while the singer holds a note.
ANSWERS = """
    r:2 C6:2 Eb6:2 G6:10 | r:2 Bb5:2 D6:2 F6:10 | r:10 D6:2 F6:2 G6:2 | r:4 Eb6:2 D6:2 C6:8 |
    r:2 C6:2 Eb6:2 F6:10 | r:2 Bb5:2 D6:2 Ab6:10 | r:10 G6:2 Eb6:2 D6:2 | r:2 D6:2 F6:2 G6:10
"""
TEASER = """
    G5:8 Eb5:2 F5:2 G5:4 | r:4 F5:4 D5:4 Bb4:4 | C5:4 Eb5:4 Ab5:4 G5:4 | F5:4 D5:4 B4:4 G4:4
"""

REST = "................ "
HELD = "x--------------- "
HALF_TIME = "........x....... "
RIPPLE = "0234532412345432 "
WALK = "0-----0-2---3-2- "

CHORUS_BAND = {
    "lead": HOOK,
    "pad": HELD,
    "arp": RIPPLE,
    "stab": "x---..x-....x---",
    "bass": WALK,
    "kick": "x.....x...x..... x..x..x.......x.",
    "snare": HALF_TIME,
    "rim": "....x..o....x..o",
    "tom": REST * 7 + "..........3.2.1.",
    "hat": "xoxoxoxoxoxoxoxo",
}
CHORUS_MEDIUM = "h.x.x.x.X.x.X.x. h...x.x.X.x.X.x. X.x.X.x.h...x.x. h.x.x.x.x.x.X.x."
CHORUS_HARD = "h.xxxxx.X.x.X.xx h.xxxxx.X.xxxxx. X.X.X.x.h.xxxxxx h.xxxxxxx.x.X.X."
CHORUS_EXPERT = "h.xxxxx.XxXxXxxx h.xxxxx.XxxxXxXx XxXxXxx.h.xxxxx. h.xxxxxxx.xxXxXx"

SECTIONS = (
    Section(
        "intro",
        "Abmaj7 Bb7 Fm9 G7",
        {
            "pad": HELD,
            "bell": TEASER,
            "arp": RIPPLE,
            "kick": REST + "x.......x....... " * 3,
            "rim": "....x.......x...",
        },
        easy=REST + "....x...x...x... " + "x...x...x...x... " * 2,
        medium=REST + "....x.x.x...x.x. " + "x...x.x.x.x.x.x. " * 2,
        hard=REST + "....x.x.x.xxx.x. " + "X.xxx.x.X.xxx.x. " * 2,
        expert=REST + "....x.xxXxxxX.x. " + "XxxxX.x.XxxxX.x. " * 2,
        brightness=(0.2, 0.7),
    ),
    Section(
        "verse",
        "Cm9 Fm9 Bb7 Ebmaj7 Abmaj7 Dm7b5 G7 Cm9",
        {
            "lead": VERSE,
            "pad": HELD,
            "arp": RIPPLE,
            "bass": "0-------2-----3-",
            "kick": "x.........x..... x.....x.........",
            "rim": "....o...x...o...",
            "snare": REST * 4 + HALF_TIME * 4,
            "hat": "x.o.x.o.x.o.x.oo",
        },
        easy="x...x...x...x... h.......x...x... h.........x.x.x. x...x...h....... "
        "h.......x...x... h.........x.x.x. x...x...h....... h.......x...X...",
        medium="X...x.x.X.x.x.x. h...x.x.X.x.x.x. h...x.x.x.x.X.x. X.x.X.x.h...x.x.",
        hard="X.x.x.x.X.xxx.x. h.xxx.x.X.xxx.x. h.xxx.x.X.xxxxx. X.xxx.x.h.xxx.x. "
        "h.xxx.x.X.xxx.x. h.xxx.x.X.xxxxx. X.xxx.x.h.xxx.x. h.xxx.x.X.xxx.X.",
        expert="XxxxXxx.XxxxXxx. h.xxxxx.XxxxXxxx h.xxxxx.XxXxXxXx XxxxXxx.h.xxxxx. "
        "h.xxxxx.XxxxXxxx h.xxxxx.XxXxXxXx XxxxXxx.h.xxxxx. h.xxxxx.XxxxXxXx",
        brightness=(0.6, 0.8),
    ),
    Section(
        "build",
        "Fm9 Bbsus",
        {
            "lead": "F4:4 Ab4:4 C5:8 | Bb4:4 Eb5:4 F5:8",
            "pad": HELD,
            "arp": "0123123423453456",
            "bass": "0---0---0---0-3-",
            "kick": "x...x...x...x...",
            "snare": HALF_TIME + "o.o.o.oox.xx....",
            "hat": "xoxoxoxoxoxoxoxo",
        },
        easy="x...x...h....... x...x...X.......",
        medium="X...X.x.h...x.x. X.x.X.x.X.x.....",
        hard="X.xxx.x.h.xxxxx. X.x.X.xxxxxx....",
        expert="XxxxXxxxhxxxxxxx XxXxXxXxXxXx....",
        brightness=(0.6, 1),
    ),
    Section(
        "chorus",
        HOOK_CHORDS,
        CHORUS_BAND,
        easy="h.......x.x.X... h.......X...X... x.x.x...h....... h...........x.x.",
        medium=CHORUS_MEDIUM,
        hard=CHORUS_HARD,
        expert=CHORUS_EXPERT,
    ),
    Section(
        "bridge",
        "Abmaj7 Abm Ebmaj7 Bbsus",
        {
            "lead": "Eb5:12 C5:4 | B4:12 Eb5:4 | G5:12 D5:4 | Eb5:4 F5:4 Bb5:8",
            "pad": HELD,
            "arp": "0123454301234543",
            "bass": "0---------------",
            "kick": REST * 2 + "x.......x....... x...x...x...x...",
            "rim": "....x.......x...",
            "tom": REST * 3 + "....3.3.2.11....",
        },
        easy="h...........x... " * 3 + "x...x...X.......",
        medium="h...x.x.x...X.x. " * 3 + "X...X.x.X.x.....",
        hard="h.xxx.xxx.x.X.x. " * 3 + "X.x.X.xxxxxx....",
        expert="h.xxx.xxx.xxXxXx " * 3 + "XxxxXxXxXxXx....",
        brightness=(0.3, 0.8),
    ),
    Section(
        "finale",
        HOOK_CHORDS,
        CHORUS_BAND | {"bell": ANSWERS, "open_hat": "......x.......x."},
        easy="h.......x.x.X... h.......X...X... x.x.X...h....... h...........x.x.",
        medium=CHORUS_MEDIUM,
        hard="hxxxxxx.X.X.X.xx hxxxxxx.X.xxxxx. X.X.X.xxhxxxxxxx hxxxxxxxxxx.X.X.",
        expert="hxxxxxxxXxXxXxxx hxxxxxxxXxxxXxXx XxXxXxxxh.xxxxxx hxxxxxxxxxxxXxXx",
    ),
    Section(
        "outro",
        "Cm9 Abmaj7 G7",
        {
            "lead": "G5:8 Eb5:4 D5:4 | C5:8 Eb5:4 C5:4 | B4:8 D5:4 B4:4",
            "pad": HELD,
            "arp": RIPPLE,
            "bass": "0-------2-------",
            "kick": "x.......x.......",
            "rim": "....x.......x...",
        },
        easy="h.......x...x...",
        medium="h...x...X...x.x.",
        hard="h.xxx.x.X.xxx.x.",
        expert="h.xxxxx.XxxxXxx.",
        brightness=(0.8, 0.4),
    ),
)

SONG = Song(
    id="velvet-orbit",
    title="Velvet Orbit",
    key="C minor",
    bpm=80,
    sections=SECTIONS,
    last_chord="Cm9",
    first_charted_bar=1,
    attack_bars=(9, 14, 19, 26, 31),
    danger_bars=((10, 12), (20, 22), (28, 30)),
    patches={
        "lead": Patch(
            "saw",
            2600,
            1300,
            0.25,
            resonance=0.7,
            attack_s=0.02,
            decay_s=0.4,
            sustain=0.85,
            release_s=0.06,
            gate=0.55,
            vibrato_cents=32,
            sine=0.9,
            pick=0.3,
            formants_hz=(700, 1100, 2900),
            scoop_cents=90,
        ),
        "bell": Patch("glass", 9000, 1500, 0.1, decay_s=0.25, sustain=0.05, pick=0.25),
        "arp": Patch("tine", 9000, 900, 0.05, decay_s=0.09, sustain=0.15, gate=0.8, pick=0.6),
        "stab": Patch("tine", 7000, 1200, 0.1, decay_s=0.3, sustain=0.3, unison=3, detune_cents=7),
        "bass": Patch("tine", 1500, 300, 0.08, decay_s=0.5, sine=0.6, pick=0.12),
        "pad": Patch(
            "saw",
            700,
            1100,
            0.9,
            attack_s=0.4,
            sustain=1,
            release_s=0.6,
            unison=5,
            detune_cents=10,
            pick=0,
            formants_hz=(450, 800),
        ),
    },
    kit=Kit(kick_hz=52, kick_s=0.34, drive=1.1, snare_hz=165, gate_s=0.32, hat_hz=7500),
    reverb_s=3.4,
    pump=0.25,
    trims_db={"kick": -1, "snare": -1, "lead": 0.5},
)
