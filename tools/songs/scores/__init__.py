"""The written songs, in campaign order."""

from tools.songs.scores import (
    chrome_tide,
    midnight_reactor,
    pixel_carnival,
    sunset_drive,
    velvet_orbit,
    zero_gravity,
)

SCORES = (sunset_drive, chrome_tide, midnight_reactor, velvet_orbit, pixel_carnival, zero_gravity)
SONGS = {score.SONG.id: score.SONG for score in SCORES}
