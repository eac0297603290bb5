from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("accounts", "0004_pending_email")]

    operations = [
        migrations.RenameModel("Door", "AccessPolicy"),
        migrations.RemoveField("Token", "requests"),
    ]
