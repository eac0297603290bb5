"""Groups, their members and their login cards."""

from ninja import Router

router = Router(tags=["Groups"])
