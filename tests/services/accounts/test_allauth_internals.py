"""Fails when an upgrade of allauth changes something that it does not promise to keep."""

import inspect
import pkgutil
import re
from pathlib import Path

import pytest

import fliperama

PARAMETERS = {
    # Private names, which allauth_internals.py calls.
    "allauth.mfa.totp.internal.auth:validate_totp_code": "secret code",
    "allauth.mfa.totp.internal.auth:TOTP.activate": "user secret",
    # Hooks that adapter.py and forms.py override. If one were renamed, ours would be ignored.
    "allauth.account.adapter:DefaultAccountAdapter.pre_authenticate": "self request credentials",
    "allauth.account.adapter:DefaultAccountAdapter.authenticate": "self request credentials",
    "allauth.account.adapter:DefaultAccountAdapter.clean_username": "self username shallow",
    "allauth.account.adapter:DefaultAccountAdapter.logout": "self request",
    "allauth.account.adapter:DefaultAccountAdapter.post_login": (
        "self request user email_verification signal_kwargs email signup redirect_url"
    ),
    "allauth.account.forms:SignupForm.validate_unique_email": "self value",
}


@pytest.mark.parametrize("name", PARAMETERS)
def test_allauth_still_has_what_we_rely_on(name):
    advice = "Adapt services/accounts/ to it, or keep the version that pyproject.toml pins."
    try:
        function = pkgutil.resolve_name(name)
    except (ImportError, AttributeError):
        pytest.fail(f"This version of allauth has no {name}. {advice}")
    found = " ".join(inspect.signature(function).parameters)
    assert found == PARAMETERS[name], f"This version of allauth has changed {name}. {advice}"


def test_only_one_file_imports_private_names_of_allauth():
    private = re.compile(r"^\s*(from|import) allauth\b.*\b(internal|_\w+)\b", re.MULTILINE)
    sources = Path(fliperama.__file__).parent.rglob("*.py")
    importers = [path.name for path in sources if private.search(path.read_text("utf-8"))]
    assert importers == ["allauth_internals.py"]
