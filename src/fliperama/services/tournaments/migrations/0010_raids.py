from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("tournaments", "0009_arenas_and_nights"),
    ]

    operations = [
        migrations.AddField(
            model_name="item",
            name="has_match",
            field=models.BooleanField(default=False),
        ),
        migrations.AddField(
            model_name="item",
            name="match_id",
            field=models.UUIDField(db_index=True, null=True),
        ),
        migrations.AddField(
            model_name="item",
            name="next_at",
            field=models.DateTimeField(db_index=True, null=True),
        ),
        migrations.AddField(
            model_name="item",
            name="raid_scores",
            field=models.JSONField(default=list),
        ),
        migrations.AddField(
            model_name="item",
            name="rounds_begun",
            field=models.PositiveSmallIntegerField(default=0),
        ),
    ]
