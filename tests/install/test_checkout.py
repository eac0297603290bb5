import subprocess
import sys

import environment


def test_a_checkout_under_an_accented_folder_is_found_in_any_locale(tmp_path, monkeypatch):
    root = tmp_path / "João"
    packages = root / ".venv" / "lib" / "site-packages"
    packages.mkdir(parents=True)
    (root / "src").mkdir()
    (root / "src" / "found.py").touch()
    (packages / "_editable_impl_fliperama.pth").write_text(str(root / "src"), encoding="utf-8")
    monkeypatch.setattr(environment, "ROOT", root)
    monkeypatch.setattr(environment, "VENV", root / ".venv")
    environment._point_to_the_source()
    script = "import site, sys; site.addsitedir(sys.argv[1]); import found"
    assert subprocess.call([sys.executable, "-c", script, packages], env={"LC_ALL": "C"}) == 0
