import django.db.models.deletion
from django.conf import settings
from django.db import migrations, models


class Migration(migrations.Migration):
    dependencies = [
        ("accounts", "0009_bot_extensions"),
    ]

    operations = [
        migrations.CreateModel(
            name="HostingSettings",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("name", models.CharField(default="", max_length=40)),
                ("logo", models.CharField(default="", max_length=64)),
                ("accent", models.CharField(default="", max_length=7)),
                ("welcome", models.TextField(default="")),
                ("terms", models.TextField(default="")),
                ("backup_folder", models.TextField(default="")),
                ("chat_days", models.PositiveIntegerField(null=True)),
                ("replay_days", models.PositiveIntegerField(null=True)),
                ("guest_days", models.PositiveIntegerField(null=True)),
            ],
        ),
        migrations.CreateModel(
            name="SignOnProvider",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("label", models.CharField(default="", max_length=40)),
                ("issuer", models.CharField(default="", max_length=500)),
                ("client_id", models.CharField(default="", max_length=500)),
                ("encrypted_secret", models.TextField(default="")),
                ("scopes", models.CharField(default="", max_length=500)),
                ("domains", models.JSONField(default=list)),
                ("claim", models.CharField(default="", max_length=200)),
                ("role_values", models.JSONField(default=dict)),
                ("group_values", models.JSONField(default=dict)),
                ("makes_accounts", models.BooleanField(default=True)),
                ("is_on", models.BooleanField(default=False)),
                ("is_only", models.BooleanField(default=False)),
            ],
        ),
        migrations.CreateModel(
            name="SignOnIdentity",
            fields=[
                (
                    "id",
                    models.BigAutoField(
                        auto_created=True, primary_key=True, serialize=False, verbose_name="ID"
                    ),
                ),
                ("issuer", models.CharField(max_length=500)),
                ("subject", models.CharField(max_length=255)),
                ("has_role_from_claim", models.BooleanField(default=False)),
                (
                    "user",
                    models.ForeignKey(
                        on_delete=django.db.models.deletion.CASCADE,
                        related_name="identities",
                        to=settings.AUTH_USER_MODEL,
                    ),
                ),
            ],
            options={
                "constraints": [
                    models.UniqueConstraint(
                        fields=("issuer", "subject"), name="one_account_an_identity"
                    ),
                    models.UniqueConstraint(
                        fields=("user", "issuer"), name="one_identity_an_account"
                    ),
                ],
            },
        ),
    ]
