from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("matches", "0003_material")]

    operations = [
        migrations.AlterField(
            "lease", "places", models.PositiveIntegerField(db_column="places", db_default=600)
        ),
        migrations.RenameField("lease", "places", "max_matches"),
    ]
