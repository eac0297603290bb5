from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [("bus", "0002_material"), ("runtime", "0001_initial")]

    operations = [
        migrations.DeleteModel("Heartbeat"),
        migrations.DeleteModel("Usage"),
        migrations.RenameModel("Envelope", "OutboxEvent"),
        migrations.RemoveConstraint("Receipt", "one_receipt"),
        migrations.RenameModel("Receipt", "ConsumedEvent"),
        migrations.RenameField("ConsumedEvent", "service", "consumer"),
        migrations.RenameField("ConsumedEvent", "received_at", "consumed_at"),
        migrations.AddConstraint(
            "ConsumedEvent",
            models.UniqueConstraint(fields=("event_id", "consumer"), name="consumed_once"),
        ),
    ]
