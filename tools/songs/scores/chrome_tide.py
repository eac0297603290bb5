"""Chrome Tide: glassy keys, a syncopated slap bass and disco hats, in a major key."""

from tools.songs.drums import Kit
from tools.songs.score import Section, Song
from tools.songs.synth import Patch

HOOK = """
    B4:2 D5:2 F#5:3 G5:3 F#5:2 D5:4 | E5:6 C#5:4 A4:2 B4:2 C#5:2 |
    A4:2 C#5:2 E5:3 F#5:3 E5:2 C#5:4 | D5:6 B4:4 B4:2 C#5:2 D5:2 |
    E5:2 G5:2 B5:3 A5:3 G5:2 E5:4 | E5:6 A5:4 G5:2 F#5:2 E5:2 |
    F#5:2 A5:2 D6:3 C#6:3 A5:2 F#5:4 | A5:6 F#5:4 E5:2 D5:2 A4:2
"""
HOOK_CHORDS = "Gmaj7 A F#m7 Bm7 Em7 A Dmaj7 D " * 2
DESCANT = """
    B5:4 D6:12 | C#6:6 E6:10 | A5:4 C#6:12 | B5:6 F#6:10 |
    G6:4 E6:12 | C#6:6 E6:10 | A6:4 F#6:12 | F#6:6 D6:10
"""
TEASER = """
    B4:2 D5:2 F#5:3 G5:3 F#5:2 D5:4 | E5:6 C#5:4 A4:6 |
    B4:2 D5:2 F#5:3 G5:3 F#5:2 D5:4 | E5:6 A5:4 C#6:6
"""

REST = "................ "
HELD = "x--------------- "
FOUR = "x...x...x...x... "
BACKBEAT = "....x.......x... "
OFFBEAT = "..x...x...x...x. "
SLAP = "0-.0..3-..0-.23. 0-.0..3-..0.2.3. "
RIPPLE = "0.3.2.4.3.5.4.2. "

CHORUS_BAND = {
    "lead": HOOK,
    "pad": HELD,
    "arp": "0324354203243542",
    "bass": "0-3.0-30-.3.0-3.",
    "kick": FOUR,
    "snare": BACKBEAT * 7 + "....x....ox.x.xx",
    "tom": REST * 3 + "..........3.2.1.",
    "hat": "xo.oxo.oxo.oxo.o",
    "open_hat": OFFBEAT,
}

SECTIONS = (
    Section(
        "intro",
        "Gmaj7 A Gmaj7 A",
        {
            "pad": HELD,
            "bell": TEASER,
            "arp": RIPPLE,
            "kick": REST * 2 + FOUR * 2,
            "tom": REST * 3 + "..........3.2.1.",
        },
        easy="x...x.......x... x.....x.........",
        medium="x.x.x.....x.x... x.....x...x.....",
        hard="x.x.x..x..x.x... x.x.x.x...x.x.x.",
        expert="X.x.x.xxx.x.x.x. X.x.x.X.x.x.x.x.",
        brightness=(0.3, 0.8),
    ),
    Section(
        "verse",
        "Bm7 Bm7 Gmaj7 A Bm7 Dmaj7 Em7 F#m7",
        {
            "pad": HELD,
            "bass": SLAP,
            "stab": "......x-..x..... ...x..x-......x.",
            "bell": """
                r:16 | r:10 F#5:2 A5:2 B5:2 | F#5:6 D5:10 | r:16 |
                r:16 | r:10 F#5:2 A5:2 D6:2 | B5:6 G5:10 | A5:6 C#6:10
            """,
            "kick": "x.....x...x..... x..x..x...x.....",
            "snare": BACKBEAT,
            "tom": REST * 7 + "........332.....",
            "hat": "x.oox.oox.oox.oo",
        },
        easy="x.....x.....x... x.....x.........",
        medium="x..x..x...x.x... x..x..x.....X...",
        hard="X..xx.x...x.xxx. x..xx.X...x.x.x.",
        expert="X..xx.X...X.xxx. X..xx.X...X.x.x.",
        brightness=(0.7, 0.9),
    ),
    Section(
        "build",
        "Em7 F#m7 Gmaj7 Asus",
        {
            "pad": HELD,
            "bass": "0-0-0-0-0-0-0-3-",
            "stab": "x-.x-.x-....x-..",
            "arp": "0123123423453456",
            "kick": FOUR,
            "snare": BACKBEAT * 2 + "o.o.x.o.o.o.x.o. ooooxoxoxxxx....",
            "open_hat": OFFBEAT,
        },
        easy="x.....x.....x...",
        medium="x..x..x.....X... " * 2 + "x...x...x.x.x.x. x.x.x.x.x.......",
        hard="X..x..X...x.x.x. " * 2 + "x.x.x.x.x.x.x.x. xxxxx.x.X.......",
        expert="X.xxx.X.xxx.X.x. " * 2 + "X.x.X.x.X.x.X.x. xxxxxxxxx.X.....",
        brightness=(0.5, 1),
    ),
    Section(
        "chorus",
        HOOK_CHORDS,
        CHORUS_BAND,
        easy="X...x.......x... x.....x......... " + "x...x.......x... x.....x......... " * 3,
        medium="x.x.x..x..x.x... X.....x...x.x...",
        hard="X.x.x..xx.x.X... X.x.x.x...x.x.x.",
        expert="X.x.X.xxx.x.X.x. X.xxx.X.xxx.X.x.",
    ),
    Section(
        "bridge",
        "Gmaj7 Gm Dmaj7 Bm7 Em7 Gm Asus A",
        {
            "pad": HELD,
            "bell": """
                B5:6 A5:4 G5:6 | Bb5:6 A5:4 G5:6 | F#5:6 A5:4 C#6:6 | B5:6 F#5:10 |
                G5:6 B5:4 E6:6 | D6:6 Bb5:4 G5:6 | A5:6 D6:4 E6:6 | C#6:6 E6:10
            """,
            "arp": RIPPLE,
            "bass": "0--------------- " * 4 + "0-----0---0----- " * 4,
            "kick": REST * 4 + "x.....x...x..... " * 2 + FOUR * 2,
            "snare": REST * 6 + BACKBEAT + "o.o.x.oxx.xx....",
            "hat": REST * 4 + OFFBEAT * 4,
        },
        easy="x............... x.....x......... " * 2 + "x.....x......... " * 4,
        medium="x.....x...x..... " * 6 + "x...x.x...x.x... x.x.x.x.x.......",
        hard="x...x.x...x..... " * 4 + "x.x.x.x...x.x.x. " * 3 + "x.x.x.xxx.......",
        expert="X.x.x.x.x.x.x... " * 4 + "X.x.x.X.x.X.x.x. " * 3 + "X.x.x.xxx.xx....",
        brightness=(0.2, 0.8),
    ),
    Section(
        "finale",
        HOOK_CHORDS,
        CHORUS_BAND | {"bell": DESCANT, "stab": "....x-.x-....... x-....x-........"},
        easy="X...x.......x... x.....x...x..... x...x.......x... x.....x.........",
        medium="x.x.X..x..x.x... X.....x...x.x.x.",
        hard="X.x.X..xx.x.X.x. X.xxx.X...x.x.x.",
        expert="X.x.X.xxxxx.X.x. X.xxx.X.xxx.X.x.",
    ),
    Section(
        "outro",
        "Gmaj7 A Gmaj7",
        {"pad": HELD, "bell": TEASER, "arp": RIPPLE, "bass": SLAP, "kick": FOUR},
        easy="x...x.......x... x.....x.........",
        medium="x.x.x.....x.x... x.....x...x.....",
        hard="x.x.x..x..x.x... X..x..x...x.x.x.",
        expert="X.x.x.xxx.x.X.x. X..xx.X.x.x.x.x.",
        brightness=(0.8, 0.4),
    ),
)

SONG = Song(
    id="chrome-tide",
    title="Chrome Tide",
    key="D major",
    bpm=120,
    sections=SECTIONS,
    last_chord="Dmaj7",
    first_charted_bar=2,
    attack_bars=(8, 16, 24, 40, 48),
    danger_bars=((16, 18), (28, 30), (40, 43), (52, 54)),
    patches={
        "lead": Patch(
            "pulse",
            10_000,
            3000,
            resonance=1.3,
            unison=3,
            detune_cents=6,
            vibrato_cents=22,
            pick=0.4,
        ),
        "bell": Patch(
            "glass", 12_000, 2500, 0.15, decay_s=0.2, sustain=0.12, unison=3, detune_cents=7
        ),
        "arp": Patch("glass", 10_000, 1200, 0.05, decay_s=0.06, sustain=0.1, pick=0.35),
        "stab": Patch("pulse", 9000, 1800, 0.05, unison=3, detune_cents=10, sustain=0.25),
        "bass": Patch("slap", 6000, 420, 0.06, resonance=1.8, sustain=0.4, pick=0.3),
        "pad": Patch(
            "square",
            1500,
            2600,
            0.6,
            attack_s=0.15,
            sustain=1,
            release_s=0.35,
            unison=5,
            detune_cents=11,
            pick=0,
        ),
    },
    kit=Kit(kick_hz=58, kick_s=0.2, drive=1.8, snare_hz=220, gate_s=0.16, hat_hz=8000),
    reverb_s=2.1,
    pump=0.65,
)
