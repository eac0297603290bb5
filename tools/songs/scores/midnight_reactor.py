"""Midnight Reactor: a distorted bass in sixteenths, an acid arpeggio and a flattened second."""

from tools.songs.drums import Kit
from tools.songs.score import Section, Song
from tools.songs.synth import Patch

HOOK = """
    F4:4 C4:2 F4:2 Ab4:3 G4:3 F4:2 | C5:6 Db5:2 C5:4 Ab4:4 |
    F4:4 Db4:2 F4:2 Ab4:3 Bb4:3 Ab4:2 | G4:6 F4:2 E4:4 C4:4 |
    F5:4 C5:2 F5:2 Ab5:3 G5:3 F5:2 | C5:6 Db5:2 C5:4 Ab4:4 |
    Bb4:4 Gb4:2 Bb4:2 Db5:3 F5:3 Gb5:2 | G5:6 E5:2 C5:4 G4:4
"""
HOOK_CHORDS = "Fm Fm Db C Fm Fm Gb C " * 2
DESCANT = (
    "C6:8 F6:8 | Ab5:8 C6:8 | Db6:8 F6:8 | E6:16 | C6:8 F6:8 | Ab6:8 F6:8 | Gb6:8 Db6:8 | E6:16"
)
SIREN = "F5:8 C5:8 | Ab5:8 G5:8 | Gb5:8 Db5:8 | C5:8 E5:8"

REST = "................ "
HELD = "x--------------- "
HALVES = "x.......x....... "
FOUR = "x...x...x...x... "
EIGHTHS = "x.x.x.x.x.x.x.x. "
BACKBEAT = "....x.......x... "
OFFBEAT = "..x...x...x...x. "
RIFF = "0-000-3-0-000-2- 0-000-3-0-3-2-0- "

CHORUS_BAND = {
    "lead": HOOK,
    "pad": HELD,
    "arp": "3023023043253023",
    "bass": "0000003000000030",
    "kick": FOUR,
    "snare": BACKBEAT * 7 + "....x...x.x.xxxx",
    "tom": REST * 3 + "........3.332.1.",
    "hat": "xoooxoooxoooxooo",
    "open_hat": OFFBEAT,
}

SECTIONS = (
    Section(
        "intro",
        "Fm Fm Gb C " * 2,
        {
            "pad": HELD,
            "bell": SIREN,
            "bass": "0-0-0-0-0-0-0-0-",
            "kick": REST * 2 + HALVES * 2 + FOUR * 4,
            "tom": REST * 7 + "........3.2.1100",
            "hat": REST * 4 + OFFBEAT * 4,
        },
        easy=HALVES,
        medium=FOUR,
        hard="x...x.x.x...x.x. " * 7 + "x...x...x.x.xxx.",
        expert="X...x.x.X...x.x. " * 7 + "X.x.x.x.X.x.xxx.",
        brightness=(0, 0.7),
    ),
    Section(
        "verse",
        "Fm Fm Gb Fm Fm Fm Db C " * 2,
        {
            "pad": HELD,
            "bass": RIFF,
            "stab": "x--............. " * 8 + "x--...x-....x-.. x--...x-........ " * 4,
            "arp": REST * 8 + "3.03.03.4.03.02. " * 8,
            "kick": "x.....x.x....... x.....x.x.x..... " * 4 + FOUR * 8,
            "snare": BACKBEAT,
            "tom": REST * 7 + "........332.1.0.",
            "hat": "x.oox.oox.oox.oo",
        },
        easy="x...........x... x...x........... " * 4 + "x.....x.....x... x.....x......... " * 4,
        medium="x...x.x.....x... x...x...x...x... " * 4 + "X.....x.....x... x...x.x.x...x... " * 4,
        hard="x.xxx.x.....x... x...x.x.x.x.x... " * 4 + "X.xxx.x.....X... x.xxx.x.x...x... " * 4,
        expert="X.xxx.x...xxx... X.xxx.x.x...x... " * 4 + "X.xxx.X.x.xxx.x. X.xxx.X.x.x.X... " * 4,
        brightness=(0.6, 1),
    ),
    Section(
        "build",
        "Bbm Bbm Db Db Gb Gb Csus C",
        {
            "pad": HELD,
            "bass": "0-0-0-0-0-0-0-0- " * 4 + "0000000000000000 " * 4,
            "arp": "0123012301230123 1234123412341234",
            "lead": """
                Bb3:8 Db4:8 | F4:16 | Db4:8 F4:8 | Ab4:16 |
                Gb4:8 Bb4:8 | Db5:16 | C5:8 F5:8 | E5:8 G5:8
            """,
            "kick": HALVES * 4 + FOUR * 4,
            "snare": "........x....... " * 4 + BACKBEAT * 2 + "o.o.x.o.o.o.x.o. ooooxoxoxxxx....",
            "hat": EIGHTHS,
        },
        easy=HALVES * 6 + FOUR * 2,
        medium="x.......X....... x...x...x...x... " * 2 + FOUR * 2 + EIGHTHS * 2,
        hard="x...x...X...x.x. " * 4 + EIGHTHS * 3 + "xxxxx.x.X.......",
        expert="X.x.x.x.X.x.x.x. " * 4 + "X.xxx.x.X.xxx.x. " * 3 + "xxxxxxxxx.X.....",
        brightness=(0.3, 1),
    ),
    Section(
        "chorus",
        HOOK_CHORDS,
        CHORUS_BAND,
        easy="X.......x....... x.......x...x... " + (HALVES + "x.......x....... ") * 3,
        medium="x...x.x.x..x..x. x.....x.x...x...",
        hard="X...x.x.X..x..x. X.x.x.x.x...X...",
        expert="X.x.x.x.X..xx.x. X.xxx.x.x...X...",
    ),
    Section(
        "bridge",
        "Db Bbm Fm Fm Db Bbm Gb C",
        {
            "pad": HELD,
            "bell": """
                Ab5:8 F5:8 | Db6:8 Bb5:8 | C6:8 Ab5:4 G5:4 | F5:16 |
                Ab5:8 F5:8 | Db6:8 F6:8 | Gb6:8 Db6:4 Bb5:4 | C6:8 E6:8
            """,
            "arp": "0.2.3.2.0.2.4.2.",
            "bass": "0---------------",
            "kick": "x.x............. " * 6 + FOUR * 2,
            "snare": REST * 4 + "........x....... " * 3 + "o.o.x.oxx.xx....",
        },
        easy="x............... " * 4 + HALVES * 4,
        medium=HALVES * 4 + "x.x.....x....... " * 2 + FOUR * 2,
        hard="x.x.....x...x... " * 6 + EIGHTHS + "x.x.x.xxx.......",
        expert="X.x.x...X.x.x... " * 6 + "X.x.X.x.X.x.X.x. X.x.x.xxx.xx....",
        brightness=(0.1, 0.7),
    ),
    Section(
        "finale",
        HOOK_CHORDS,
        CHORUS_BAND | {"bell": DESCANT, "stab": "x--.....x--....."},
        easy="X.......x....... x.......x...x... x.......x....... x.......x...x...",
        medium="X...x.x.x..x..x. x.....x.X...x...",
        hard="X...x.x.X..x..x. X.xxx.x.x...X...",
        expert="X.x.x.x.X..xx.x. X.xxx.x.x...X...",
    ),
    Section(
        "outro",
        "Fm Fm Gb C " * 2,
        {
            "pad": HELD,
            "bell": SIREN,
            "bass": RIFF,
            "kick": FOUR * 4 + HALVES * 4,
            "snare": BACKBEAT * 4 + REST * 4,
            "tom": REST * 7 + "........3.2.1.0.",
            "hat": OFFBEAT,
        },
        easy=HALVES,
        medium=FOUR,
        hard="x.xxx.x.x...x... " * 4 + "x...x.x.x...x... " * 3 + "x...x...x.x.x.x.",
        expert="X.xxx.x.x.xxx.x. X.xxx.x.X.x.x... " * 2
        + "X...x.x.X...x.x. " * 3
        + "X.x.x.x.X.x.x.x.",
        brightness=(0.9, 0.2),
    ),
)

SONG = Song(
    id="midnight-reactor",
    title="Midnight Reactor",
    key="F minor",
    bpm=140,
    sections=SECTIONS,
    last_chord="Fm",
    first_charted_bar=3,
    attack_bars=(12, 24, 32, 40, 56, 64),
    danger_bars=((16, 19), (36, 39), (56, 59), (68, 71)),
    patches={
        "lead": Patch(
            "saw",
            10_000,
            3000,
            resonance=1.5,
            unison=7,
            detune_cents=24,
            vibrato_cents=12,
            pick=0.55,
        ),
        "bell": Patch(
            "square",
            8000,
            1600,
            0.1,
            decay_s=0.3,
            sustain=0.15,
            unison=3,
            detune_cents=18,
            vibrato_cents=30,
        ),
        "arp": Patch("saw", 7000, 700, 0.045, resonance=3.5, decay_s=0.07, sustain=0.15, gate=0.55),
        "stab": Patch("growl", 7000, 1300, 0.06, unison=3, detune_cents=18, sustain=0.3),
        "bass": Patch(
            "growl", 5000, 650, 0.04, resonance=1.5, release_s=0.02, gate=0.6, sine=0.7, pick=0.42
        ),
        "pad": Patch(
            "saw",
            800,
            1700,
            0.6,
            resonance=1.6,
            attack_s=0.2,
            sustain=1,
            release_s=0.3,
            unison=5,
            detune_cents=22,
            pick=0,
        ),
    },
    kit=Kit(kick_hz=46, kick_s=0.2, drive=3.2, snare_hz=190, gate_s=0.19, hat_hz=7000),
    reverb_s=1.8,
    pump=0.8,
)
