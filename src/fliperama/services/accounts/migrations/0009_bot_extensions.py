from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("accounts", "0008_approve_known_names"),
    ]

    operations = [
        migrations.AddField(
            model_name="user",
            name="extensions",
            field=models.TextField(db_default="", default=""),
        ),
    ]
