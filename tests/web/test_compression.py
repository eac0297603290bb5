import gzip

import pytest
from django.http import HttpResponse, StreamingHttpResponse
from django.test import Client, RequestFactory

from fliperama.frontend.compression import CompressionMiddleware

LARGE = b"neon " * 1000


def sent(response, path="/", method="GET", site="same-origin"):
    headers = {"Accept-Encoding": "gzip, br"} | ({"Sec-Fetch-Site": site} if site else {})
    request = RequestFactory().generic(method, path, headers=headers)
    return CompressionMiddleware(lambda _: response)(request)


def test_a_page_is_compressed_for_a_client_that_asks(database):
    page = Client().get("/", headers={"Accept-Encoding": "gzip"})
    assert b"</html>" in gzip.decompress(page.content)
    assert int(page["Content-Length"]) == len(page.content)
    assert "Accept-Encoding" in page["Vary"]
    assert b"</html>" in Client().get("/").content


@pytest.mark.parametrize("site", ["same-origin", "none", None])
@pytest.mark.parametrize("kind", ["text/html", "text/csv", "application/json"])
def test_large_text_is_compressed_and_its_etag_made_weak(kind, site):
    response = sent(HttpResponse(LARGE, kind, headers={"ETag": '"a"'}), site=site)
    assert (gzip.decompress(response.content), response["ETag"]) == (LARGE, 'W/"a"')


def test_the_compressed_size_varies_and_so_a_head_request_is_told_none():
    assert len({sent(HttpResponse(LARGE))["Content-Length"] for _ in range(20)}) > 1
    head = sent(HttpResponse(LARGE), method="HEAD")
    assert (head["Content-Encoding"], head.get("Content-Length")) == ("gzip", None)


@pytest.mark.parametrize(
    "asked",
    [
        {"path": "/accounts/tokens/"},
        {"path": "/m/1/ticket/"},
        {"path": "/api/v1/matches/1/ticket"},
        {"site": "cross-site"},
        {"site": "same-site"},
    ],
    ids=str,
)
def test_what_could_leak_a_secret_is_not_compressed(asked):
    assert sent(HttpResponse(LARGE), **asked).content == LARGE


def test_small_text_audio_and_streams_are_not_compressed():
    small, audio = HttpResponse(LARGE[:4000]), HttpResponse(LARGE, "audio/wav")
    for response in (small, audio, StreamingHttpResponse([LARGE])):
        assert "Content-Encoding" not in sent(response)
