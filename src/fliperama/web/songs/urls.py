"""The addresses of the library."""

from django.urls import path

from fliperama.web.songs import audio, editing, library, song, uploads

urlpatterns = [
    path("", library.page, name="songs"),
    path("quotas/", editing.quotas, name="song_quotas"),
    path("publish/", editing.publish_several, name="publish_songs"),
    path("remove/", editing.remove_several, name="remove_songs"),
    path("audio/<slug:digest>/", audio.serve),
    path("uploads/", uploads.start, name="start_upload"),
    path("uploads/<uuid:job_id>/", uploads.page, name="upload"),
    path("uploads/<uuid:job_id>/pieces/<int:number>/", uploads.add_piece),
    path("uploads/<uuid:job_id>/finish/", uploads.finish),
    path("uploads/<uuid:job_id>/cancel/", uploads.cancel, name="cancel_upload"),
    path("<int:song_id>/", song.page, name="song"),
    path("<int:song_id>/preview/", song.preview, name="song_preview"),
    path("<int:song_id>/room/", song.take_to_room, name="song_to_room"),
    path("<int:song_id>/change/", editing.change, name="change_song"),
    path("<int:song_id>/publish/", editing.publish, name="publish_song"),
    path("<int:song_id>/remove/", editing.remove, name="remove_song"),
]
