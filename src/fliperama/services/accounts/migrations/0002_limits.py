from typing import Any

from django.core.management import call_command
from django.db import migrations


def create_cache_table(apps: Any, schema_editor: Any) -> None:
    call_command("createcachetable", "accounts_limits", database=schema_editor.connection.alias)


class Migration(migrations.Migration):
    """The rate limits count in Django's cache, whose table no model describes."""

    dependencies = [("accounts", "0001_initial")]
    operations = [migrations.RunPython(create_cache_table, migrations.RunPython.noop)]
