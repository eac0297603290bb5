"""What admins do to accounts, and to who may come in."""

from ninja import Router

router = Router(tags=["Accounts and access"])
