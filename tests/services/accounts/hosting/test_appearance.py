import random
from io import BytesIO

import pytest
from django.core.files.uploadedfile import SimpleUploadedFile
from django.test import Client
from PIL import Image

from fliperama.bus import blobs
from fliperama.services.accounts.hosting.colours import contrast, readable
from fliperama.services.accounts.models import AccessPolicy

PAGE = "/accounts/admin/appearance/"


def logo(colour):
    Image.new("RGB", (900, 300), colour).save(encoded := BytesIO(), "JPEG")
    return SimpleUploadedFile("logo.jpg", encoded.getvalue())


def test_the_name_and_the_texts_show_to_strangers_and_stay_text(admin):
    admin.post(PAGE, {"name": '<b>"Chess"', "welcome": "<i>Fridays", "terms": "<u>Be kind"})
    AccessPolicy.objects.update_or_create(id=1, defaults={"admits_guests": False})
    stranger = Client()
    login, terms = stranger.get("/accounts/login/").text, stranger.get("/terms/").text
    assert '<meta property="og:site_name" content="&lt;b&gt;&quot;Chess&quot;"' in login
    assert "&lt;i&gt;Fridays" in login
    assert 'href="/terms/"' in login
    assert "&lt;u&gt;Be kind" in terms
    assert '<b>"Chess"' not in login + terms
    assert stranger.get("/manifest.webmanifest").json()["name"] == '<b>"Chess"'


def test_the_home_screens_icons_are_as_large_as_they_say_and_show_the_logo(admin):
    before = Client().get("/manifest.webmanifest").json()["icons"]
    admin.post(PAGE, {"logo": logo("lime")})
    icons = Client().get("/manifest.webmanifest").json()["icons"]
    assert icons != before  # So that no phone keeps the old picture.
    for icon in icons:
        picture = Image.open(BytesIO(Client().get(icon["src"]).content))
        assert f"{picture.width}x{picture.height}" == icon["sizes"]
        assert picture.getpixel((picture.width // 2,) * 2)[1] > 250


def test_a_dark_logo_on_nothing_gets_white_behind_it(admin):
    drawing = Image.new("RGBA", (100, 100))
    drawing.paste("navy", (40, 40, 60, 60))
    drawing.save(encoded := BytesIO(), "PNG")
    admin.post(PAGE, {"logo": SimpleUploadedFile("logo.png", encoded.getvalue())})
    shown = Image.open(BytesIO(admin.get("/brand/logo.webp").content)).convert("RGBA")
    assert min(shown.getpixel((0, 0))) > 245


def test_a_logo_stays_until_it_is_replaced_or_removed(admin):
    others = set(blobs.digests())
    admin.post(PAGE, {"logo": logo("blue")})
    admin.post(PAGE, {"logo": logo("red")})
    assert admin.post(PAGE, {"logo": SimpleUploadedFile("a.svg", b"<svg/>")}).status_code == 200
    admin.post(PAGE, {"name": "Chess"})
    assert len(set(blobs.digests()) - others) == 1
    assert admin.get("/brand/logo.webp").status_code == 200
    admin.post(PAGE, {"removes_logo": "on"})
    assert (set(blobs.digests()), admin.get("/brand/logo.webp").status_code) == (others, 404)


def test_an_accent_is_only_ever_a_colour(admin):
    assert admin.post(PAGE, {"accent": "red;}*{x"}).status_code == 200
    admin.post(PAGE, {"accent": "#33FF99"})
    assert "--accent: #33ff99;" in admin.get("/brand/accent.css").text


def test_every_accent_can_be_read_on_the_dark_and_under_dark_text():
    assert contrast("#ffffff", "#767676") == pytest.approx(4.54, abs=0.01)  # WCAG's own example.
    assert readable("#001040").endswith("ff")  # Navy becomes a light blue, and no grey.
    dice = random.Random(1)
    for colour in ("#000000", "#0000ff", *(f"#{dice.getrandbits(24):06x}" for _ in range(100))):
        assert contrast(readable(colour), "#2b1256") >= 4.5
        assert contrast(readable(colour), "#0d0826") >= 4.5
