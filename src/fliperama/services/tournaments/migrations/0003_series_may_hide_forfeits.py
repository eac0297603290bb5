from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("tournaments", "0002_entrant_awaited_since")]

    operations = [
        # Rows that exist get the database's default, as do those of an instance not yet upgraded.
        migrations.AddField(
            model_name="series",
            name="may_hide_forfeits",
            field=models.BooleanField(db_default=True, db_index=True, default=False),
        ),
    ]
