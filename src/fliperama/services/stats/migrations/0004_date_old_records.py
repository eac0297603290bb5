from datetime import datetime

from django.db import migrations
from django.db.migrations.state import StateApps


def date_old_records(apps: StateApps, schema_editor: object) -> None:
    """The chores do the rest: they find old records unsettled and unstudied."""
    records = apps.get_model("stats", "Record").objects
    while batch := list(records.filter(game="")[:500]):
        for record in batch:
            record.game = record.fixture["game"]
            record.finished_at = datetime.fromisoformat(record.outcome["finished_at"])
        records.bulk_update(batch, ["game", "finished_at"])


class Migration(migrations.Migration):
    dependencies = [("stats", "0003_ratings_and_reports")]

    operations = [migrations.RunPython(date_old_records, migrations.RunPython.noop)]
