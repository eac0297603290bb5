import select
import socket
import tracemalloc
from contextlib import suppress
from random import Random

import numpy as np
import pytest

from fliperama.contracts.song_faults import BadSong, SongFault
from fliperama.services.songs.analysis.audio import DecodedAudio, decode, peaks
from fliperama.services.songs.analysis.containers import FileView, open_container
from tests.services.songs.analysis import audio_files as files
from tests.services.songs.analysis.audio_files import CLICKS_MS, CODECS, clicks_in, encode

ENCODER_LEAD = 1105


@pytest.fixture
def upload(tmp_path):
    def save(data):
        path = tmp_path / "upload"
        path.write_bytes(data)
        return path

    return save


@pytest.fixture
def refusal(upload):
    def of(data):
        with pytest.raises(BadSong) as caught:
            decode(upload(data))
        return caught.value.fault, caught.value.detail

    return of


def tone(hz, rate=44_100):
    return 0.5 * np.sin(2 * np.pi * hz * np.arange(4 * rate) / rate)[:, None]


@pytest.mark.parametrize("name", files.EXACT)
def test_a_click_stays_where_it_was_put(upload, name):
    sound = decode(upload(files.EXACT[name]()))
    assert clicks_in(sound.samples, sound.rate) == pytest.approx(CLICKS_MS, abs=0.3)
    assert sound.length_ms == pytest.approx(files.LENGTH_MS, abs=30)
    assert sound.rate <= 32_000


def test_an_ogg_that_marks_every_page_as_its_last_loses_one_short_block_and_no_more(upload):
    sound = decode(upload(files.FILES["vorbis with many last pages"]()))
    assert clicks_in(sound.samples, sound.rate) == pytest.approx(CLICKS_MS, abs=3)


@pytest.mark.parametrize("name", files.UNTRIMMED)
def test_an_mp3_that_states_no_lead_keeps_it_and_is_read_to_its_end(upload, name):
    rate, make = files.UNTRIMMED[name]
    sound = decode(upload(make()))
    late = [ms + 1000 * ENCODER_LEAD / rate for ms in CLICKS_MS]
    assert clicks_in(sound.samples, sound.rate) == pytest.approx(late, abs=0.3)
    assert sound.length_ms > files.LENGTH_MS


@pytest.mark.parametrize("name", files.FILES)
def test_what_is_stored_is_an_mp3_with_the_same_timing_and_no_id3(upload, name):
    path = upload(files.FILES[name]())
    sound, stored = decode(path), files.stored_form(path)
    assert sound.media_type == "audio/mpeg"
    assert (stored[0], b"LAME" in stored[:200], b"TIT2" in stored) == (0xFF, True, False)
    again = decode(upload(stored))
    assert clicks_in(again.samples, again.rate) == pytest.approx(
        clicks_in(sound.samples, sound.rate), abs=0.3
    )
    assert files.headerless(files.stored_form(path)) == files.headerless(stored)


@pytest.mark.parametrize(("rate", "channels"), [(44_100, 2), (48_000, 1), (22_050, 2), (8000, 1)])
def test_the_frames_of_a_sound_mp3_are_stored_untouched(upload, rate, channels):
    data = encode("mp3", rate, channels)
    path = upload(data)
    assert files.headerless(files.stored_form(path)) == files.headerless(data)


def test_a_tone_comes_through_unshifted_and_with_no_seams_between_blocks(upload):
    sound = decode(upload(encode("wav", samples=tone(3001))))
    assert np.abs(sound.samples - tone(3001)[::2, 0])[20:-20].max() < 0.002


def test_what_is_too_high_for_the_new_rate_does_not_fold_down(upload):
    sound = decode(upload(encode("wav", samples=(tone(15_000) + tone(100)) / 2)))
    assert np.abs(sound.samples - tone(100)[::2, 0] / 2)[20:-20].max() < 0.001


@pytest.mark.parametrize("sides", [(1, -1), (0, 1)])
def test_channels_that_oppose_each_other_or_play_alone_are_heard(upload, sides):
    assert decode(upload(encode("flac", samples=tone(440) * sides))).samples.max() > 0.24


def test_progress_rises_to_the_end(upload):
    shares = []
    decode(upload(encode("flac", samples=tone(440))), shares.append)
    assert shares == sorted(shares)
    assert 0 < shares[0] < shares[-1] == 1


@pytest.mark.parametrize("kind", CODECS)
def test_the_title_and_artist_come_from_the_tags(upload, kind):
    sound = decode(upload(encode(kind, 48_000, tags={"title": "Neon", "artist": "The Tides"})))
    assert (sound.title, sound.artist) == ("Neon", "The Tides")


@pytest.mark.parametrize(
    ("head", "tail", "title", "artist"),
    [
        (b"", b"", "", ""),
        (
            files.id3("夜\x1b\u202e の\n街", "é" * 300, files.junk(99_999)),
            b"",
            "夜 の 街",
            "é" * 200,
        ),
        (files.id3("New", "Band") + files.junk(500), files.id3v1("Old"), "New", "Band"),
        (b"", files.id3v1("Canção  ", "João"), "Canção", "João"),
    ],
    ids=["none", "unruly", "both", "old"],
)
def test_id3_tags_are_cleaned(upload, head, tail, title, artist):
    sound = decode(upload(head + encode("mp3") + tail))
    assert (sound.title, sound.artist) == (title, artist)


def test_peaks_are_the_heights_of_even_steps():
    samples = np.zeros(2500, np.float32)
    samples[[10, 1999, 2400]] = 0.1, -0.5, 0.2
    assert list(peaks(DecodedAudio(samples, 1000, ""), 2)) == [51, 0, 0, 255, 102]


@pytest.mark.parametrize("kind", CODECS)
@pytest.mark.parametrize("share", [0.002, 0.5, 0.9])
def test_a_cut_off_file_is_refused(refusal, kind, share):
    data = encode(kind, 48_000)
    assert refusal(data[: int(len(data) * share)]) == (SongFault.CUT_OFF, "")


def test_a_file_that_ends_within_its_cover_art_is_cut_off(refusal):
    assert refusal(files.id3(art=bytes(9000))[:5000]) == (SongFault.CUT_OFF, "")


@pytest.mark.parametrize("kind", ["mp3", "vorbis", "opus", "flac"])
def test_a_hole_in_the_middle_is_damage(refusal, kind):
    data = encode(kind, 48_000)
    assert refusal(files.patched(data, len(data) // 2, bytes(3000))) == (
        SongFault.AUDIO_DAMAGED,
        "",
    )


@pytest.mark.parametrize("kind", ["vorbis", "flac"])
def test_a_small_hole_in_a_long_song_is_damage_since_all_after_it_would_be_early(refusal, kind):
    data = encode(kind, 8000, samples=np.tile(files.clicks(8000, 1), (100, 1)))
    assert refusal(files.patched(data, len(data) // 2, bytes(99)))[0] == SongFault.AUDIO_DAMAGED


@pytest.mark.parametrize("kind", ["mp3", "vorbis"])
def test_unlike_recordings_in_one_file_are_refused(refusal, kind):
    assert refusal(encode(kind) + encode(kind, 48_000)) == (SongFault.AUDIO_JOINED, "")


@pytest.mark.parametrize("kind", CODECS)
def test_silence_is_refused(refusal, kind):
    assert refusal(encode(kind, 48_000, samples=np.zeros((48_000, 2)))) == (SongFault.SILENT, "")


@pytest.mark.parametrize("level", [0.3, np.nan])
def test_a_level_that_never_changes_is_silence(refusal, level):
    data = encode("wav", samples=np.full((44_100, 1), level), subtype="FLOAT")
    assert refusal(data) == (SongFault.SILENT, "")


def test_an_empty_file_and_empty_audio_are_refused(refusal):
    assert refusal(b"") == (SongFault.EMPTY_FILE, "")
    assert refusal(encode("wav", samples=np.zeros((0, 2)))) == (SongFault.AUDIO_TOO_SHORT, "")


@pytest.mark.parametrize(
    ("make", "name"),
    [
        (lambda: b"MThd\0\0\0\6" + bytes(99), "MIDI"),
        (lambda: files.muxed("avi", "libmp3lame"), "AVI"),
        (files.plain("AU"), "AU"),
        (files.plain("wav", 8000, 1, subtype="GSM610"), "gsm_ms"),
        (files.plain("wav", 2000), "2000 Hz"),
    ],
)
def test_an_unsupported_format_is_named(refusal, make, name):
    assert refusal(make()) == (SongFault.AUDIO_FORMAT, name)


def test_a_stray_first_frame_does_not_decide_an_mp3_s_format(upload):
    mono = encode("mp3", 44_100, 1)
    stray = mono[slice(*files.mp3_frames(mono)[:2])]
    sound = decode(upload(stray + files.headerless(encode("mp3"))))
    assert sound.length_ms > files.LENGTH_MS


def test_a_video_with_no_sound_is_refused(refusal):
    assert refusal(files.muxed("mp4", None, video_s=9)) == (SongFault.NO_SOUND, "")


@pytest.mark.parametrize("name", ["m4a", "mp4 video", "webm", "aiff", "wma"])
def test_half_a_download_is_cut_off(refusal, name):
    data = files.FILES[name]()
    assert refusal(data[: len(data) // 2]) == (SongFault.CUT_OFF, "")


@pytest.mark.parametrize(
    ("container", "codec"), [("ipod", "aac"), ("webm", "libopus"), ("asf", "wmav2")]
)
def test_the_tags_of_other_containers_are_read(upload, container, codec):
    tags = {"title": "Canção", "artist": "The Tides"}
    sound = decode(upload(files.muxed(container, codec, 48_000, tags=tags)))
    assert (sound.title, sound.artist) == ("Canção", "The Tides")


PLAYLISTS = {
    "m3u8": "#EXTM3U\n#EXT-X-TARGETDURATION:3\n#EXTINF:3,\n{}\n#EXT-X-ENDLIST\n",
    "ffconcat": "ffconcat version 1.0\nfile {}\n",
}


@pytest.mark.parametrize("suffix", PLAYLISTS)
def test_a_playlist_leads_to_no_second_file_and_no_server(tmp_path, suffix):
    (tmp_path / "other.mp3").write_bytes(encode("mp3"))
    with socket.create_server(("127.0.0.1", 0)) as server:
        for target in ("other.mp3", f"http://127.0.0.1:{server.getsockname()[1]}/other.mp3"):
            (path := tmp_path / f"list.{suffix}").write_text(PLAYLISTS[suffix].format(target))
            with pytest.raises(BadSong) as caught:
                decode(path)
            assert caught.value.fault == SongFault.UNSUPPORTED
        assert select.select([server], [], [], 0)[0] == []


def test_a_demuxer_that_is_not_named_does_not_open_even_if_asked_for(upload):
    with upload(encode("AU")).open("rb") as file, pytest.raises(BadSong):
        open_container("au", FileView(file))


def test_more_than_eight_channels_are_refused(refusal):
    assert refusal(encode("wav", 8000, 9)) == (SongFault.AUDIO_CHANNELS, "8")


@pytest.mark.parametrize("data", [b"Hello", files.junk(3_000_000), b"\xff\xfb" * 999_999], ids=len)
def test_what_is_not_audio_is_unsupported(refusal, data):
    assert refusal(data) == (SongFault.UNSUPPORTED, "")


def long_flac():
    return encode("flac", 8000, samples=np.zeros((8000 * 1201, 1), np.int16))


@pytest.mark.parametrize(
    "make",
    [
        lambda: encode("mp3", 8000, 1) * 400,
        lambda: files.wav_of_size(encode("wav", 8000, 1, subtype="PCM_U8"), 0) + bytes(8000 * 1200),
        long_flac,
        lambda: files.flac_of_length(long_flac(), 0),
        lambda: files.flac_of_length(long_flac(), 8000),
    ],
    ids=["mp3", "wav", "flac", "flac with no length", "flac that claims a second"],
)
def test_more_than_twenty_minutes_are_refused_whatever_the_header_claims(refusal, make):
    assert refusal(make()) == (SongFault.AUDIO_TOO_LONG, "20")


def test_twenty_minutes_take_little_more_memory_than_their_samples(upload):
    path = upload(encode("wav", 8000, samples=np.tile(np.int16([[9000], [0]]), (4000 * 1200, 1))))
    tracemalloc.start()
    sound = decode(path)
    _, peak = tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert sound.length_ms == 1_200_000
    assert peak < 1.1 * sound.samples.nbytes


@pytest.mark.parametrize("kind", [*CODECS, "m4a", "webm", "aac", "wma", "aiff"])
def test_a_mangled_file_is_read_or_refused_and_nothing_is_printed(upload, capfd, kind):
    whole = encode(kind, 8000) if kind in CODECS else files.FILES[kind]()
    dice, decoded = Random(kind), 0
    for attempt in range(60):
        data = whole[: dice.choice([None, None, dice.randrange(len(whole))])]
        for _ in range(dice.randrange(1, 6)):
            at = dice.randrange(dice.choice([64, len(whole)]))
            data = files.patched(data, at, dice.randbytes(dice.choice([1, 4, 40])))
        with suppress(BadSong):
            if kind in ("vorbis", "opus") and attempt % 2:
                data = files.repaged(data)  # With right checksums, the damage reaches the decoder.
            assert np.isfinite(decode(upload(data)).samples).all()
            decoded += 1
    assert 0 < decoded < 60
    assert capfd.readouterr().err == ""
