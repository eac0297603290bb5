"""Deletes old replays, if an admin has chosen so."""

from django.db import transaction

from fliperama.bus import blobs, handles
from fliperama.contracts.hosting import ExpireReplays
from fliperama.services.stats.models import RecordedMatch

BATCH_SIZE = 100


@handles(ExpireReplays)
def expire_replays(request: ExpireReplays) -> int:
    """A match that has not been settled or studied yet still needs its replay."""
    done = RecordedMatch.objects.filter(is_settled=True, study__isnull=False, personalbest=None)
    old = done.filter(finished_at__lt=request.before).exclude(outcome__replay_hash=None)
    if request.only_counts:
        return old.count()
    batch = list(old.only("outcome")[:BATCH_SIZE])
    ids, hashes = [each.pk for each in batch], {each.outcome["replay_hash"] for each in batch}
    # Two matches that went exactly alike have one file.
    twins = RecordedMatch.objects.filter(outcome__replay_hash__in=hashes).exclude(pk__in=ids)
    for digest in hashes - {twin.outcome["replay_hash"] for twin in twins.only("outcome")}:
        blobs.delete(digest)  # The file goes first, so that a failure leaves none behind for good.
    with transaction.atomic():
        for recorded in RecordedMatch.objects.select_for_update().filter(pk__in=ids):
            recorded.outcome["replay_hash"] = None
            recorded.save(update_fields=["outcome"])
    return len(batch)
