"""The addresses of the admin area, under `/accounts/`."""

from django.urls import path

from fliperama.services.accounts.hosting import (
    appearance,
    backup_pages,
    health,
    restore_page,
    retention,
)

urlpatterns = [
    path("admin/status/", health.show, name="admin_status"),
    path("admin/appearance/", appearance.edit, name="admin_appearance"),
    path("admin/backups/", backup_pages.manage, name="admin_backups"),
    path("admin/backups/<str:name>/", backup_pages.download, name="download_backup"),
    path("admin/old-data/", retention.edit, name="admin_old_data"),
    path("setup/<slug:token>/restore/", restore_page.restore),
]
