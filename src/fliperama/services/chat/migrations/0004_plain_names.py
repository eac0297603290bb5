from django.db import migrations


class Migration(migrations.Migration):
    dependencies = [("chat", "0003_merged_guests")]

    operations = [
        migrations.DeleteModel("Pace"),
        migrations.RenameModel("Message", "ChatMessage"),
        migrations.RenameModel("Note", "Notification"),
        migrations.RenameModel("Report", "MessageReport"),
        migrations.RenameModel("Bookmark", "ReadMarker"),
    ]
