from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("tournaments", "0001_initial")]

    operations = [
        migrations.AddField(
            model_name="entrant",
            name="awaited_since",
            field=models.DateTimeField(db_index=True, null=True),
        ),
    ]
