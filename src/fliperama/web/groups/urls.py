"""The addresses under `/groups/`."""

from django.urls import path

from fliperama.web.groups import cards, members, pages

urlpatterns = [
    path("", pages.index, name="groups"),
    path("<uuid:group_id>/", pages.group, name="group"),
    path("<uuid:group_id>/erase/", pages.erase, name="erase_group"),
    path("<uuid:group_id>/add/", members.add, name="add_members"),
    path("<uuid:group_id>/namesakes/", members.add_namesakes, name="add_namesakes"),
    path("<uuid:group_id>/from/<uuid:other_id>/", members.add_known, name="add_known"),
    path("<uuid:group_id>/remove/<uuid:player_id>/", members.remove, name="remove_from_group"),
    path("<uuid:group_id>/cards/", cards.replace, name="replace_cards"),
    path("<uuid:group_id>/cards/<uuid:player_id>/", cards.replace, name="replace_card"),
]
