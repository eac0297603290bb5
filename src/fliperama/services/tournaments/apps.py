"""Imports the service's modules, which registers their handlers and periodic jobs."""

from django.apps import AppConfig


class TournamentsConfig(AppConfig):
    name = "fliperama.services.tournaments"

    def ready(self) -> None:
        from fliperama.services.tournaments import (  # noqa: F401
            arenas,
            controls,
            creation,
            entries,
            match_flow,
            merging,
            old_forfeits,
            personal_data,
            phases,
            queries,
            rulings,
            seeding,
        )
        from fliperama.services.tournaments.nights import (  # noqa: F401
            boards,
            console,
            people,
            programme,
            progress,
            seasons,
        )
