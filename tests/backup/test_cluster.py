import json
from zipfile import ZipFile

import httpx
import pytest

from tests.backup.commands import succeeds
from tools.cluster import INSTANCES, Cluster
from tools.harness.arcade import Visitor, start_online_match, wait_for


@pytest.mark.slow  # tests/browser/test_cluster.py does the same on the cluster that it starts.
@pytest.mark.cluster
def test_a_serving_cluster_rests_for_a_backup_and_carries_on(open_folder, tmp_path):
    with Cluster(open_folder, instances=dict.fromkeys(INSTANCES, 1)) as cluster:
        back_up_a_new_cluster(cluster, tmp_path)


def back_up_a_new_cluster(cluster, tmp_path):
    given = {name.removeprefix("FLIPERAMA_"): text for name, text in cluster.variables.items()}
    host = Visitor(cluster)
    match_id = start_online_match(host, Visitor(cluster), "pong")
    # A node is given the match, as if a socket were about to come.
    route = f"http://127.0.0.1:{cluster.ports['web-1']}/internal/play/{match_id}"
    httpx.get(route, trust_env=False).raise_for_status()
    link = succeeds(tmp_path, "fliperama", "user", "add", "Ana", "ana@example.org", **given)
    assert link.startswith(cluster.url)
    succeeds(tmp_path, "fliperama", "backup", tmp_path / "cluster.zip", **given)
    wait_for(lambda: host.http.get(f"/m/{match_id}/").is_success, "the hold to end")
    with ZipFile(tmp_path / "cluster.zip") as archive:
        tables = json.loads(archive.read("manifest.json"))["tables"]
    rows = {table["model"]: table["rows"] for table in tables}
    assert (rows["accounts.user"], rows["lobby.room"], rows["matches.match"]) == (1, 1, 1)
