"""Approval is for new names, so the accounts that exist already have it."""

from typing import Any

from django.db import migrations


def approve(apps: Any, _editor: Any) -> None:
    apps.get_model("accounts", "Player").objects.exclude(user=None).update(is_name_approved=True)


class Migration(migrations.Migration):
    dependencies = [("accounts", "0007_names_and_groups")]
    operations = [migrations.RunPython(approve, migrations.RunPython.noop)]
