from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("accounts", "0005_plain_names")]

    operations = [
        migrations.AlterField(
            "player", "avatar", models.CharField(db_index=True, default="", max_length=64)
        ),
    ]
