"""The written songs, in campaign order."""

from tools.songs.scores import chrome_tide, midnight_reactor, sunset_drive

SONGS = {song.id: song for song in (sunset_drive.SONG, chrome_tide.SONG, midnight_reactor.SONG)}
