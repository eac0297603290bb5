"""Brings the .po files up to date with the code, and compiles them: `python -m tools.translations`.

The compiled files are committed, so that installing the arcade needs no gettext.
"""

import ast
import io
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path

from babel.messages.catalog import Catalog
from babel.messages.mofile import write_mo
from babel.messages.pofile import read_po, write_po
from django.conf import settings
from django.utils.translation import templatize

from fliperama.contracts.catalogue import games
from fliperama.frontend import assets

LOCALES = ("pt_BR",)
PLURAL_FORMS = "nplurals=2; plural=(n != 1);"
STRING = r"""u?('(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*")"""
CALL = re.compile(rf"\b(?:_|gettext|translatable)\(\s*{STRING}")
PLURAL_CALL = re.compile(rf"\bngettext\(\s*{STRING},\s*{STRING}")
PLACEHOLDER = re.compile(r"%\(\w+\)[sd]")

Text = tuple[str, ...]
"""One string, or a singular and a plural."""


@dataclass(frozen=True)
class Catalogue:
    """One .po file, and the sources whose text it translates."""

    path: Path
    locale: str
    sources: tuple[Path, ...]

    def wanted(self) -> set[Text]:
        return {text for source in self.sources for text in _texts_in(source)}

    def translations(self) -> dict[Text, Text]:
        if not self.path.exists():
            return {}
        catalogue = read_po(io.BytesIO(self.path.read_bytes()))
        return {_forms(m.id): () if m.fuzzy else _forms(m.string) for m in catalogue if m.id}

    def faults(self) -> list[str]:
        known = self.translations()
        faults = [f"unused: {text[0]}" for text in sorted(known.keys() - self.wanted())]
        for text in sorted(self.wanted()):
            if not (known.get(text) and all(known[text])):
                faults.append(f"untranslated: {text[0]}")
            elif _placeholders(text) != _placeholders(known[text]):
                faults.append(f"wrong placeholders: {text[0]}")
        return faults

    def write(self, known: dict[Text, Text]) -> None:
        catalogue = Catalog(locale=self.locale, header_comment="", fuzzy=False)
        catalogue.mime_headers = [("Plural-Forms", PLURAL_FORMS)]
        for text in sorted(self.wanted()):
            forms = known.get(text) or ("",) * len(text)
            if len(text) == 1:
                catalogue.add(text[0], forms[0])
            else:
                catalogue.add(text, forms)
        entries = io.BytesIO()
        write_po(entries, catalogue, width=0, omit_header=True)
        header = f"Language: {self.locale}\\nContent-Type: text/plain; charset=UTF-8\\n"
        header += f"Plural-Forms: {PLURAL_FORMS}\\n"
        self.path.parent.mkdir(parents=True, exist_ok=True)
        self.path.write_bytes(f'msgid ""\nmsgstr "{header}"\n\n'.encode() + entries.getvalue())
        with self.path.with_suffix(".mo").open("wb") as compiled:
            write_mo(compiled, _undated(catalogue))


def catalogues() -> Iterator[Catalogue]:
    """The platform's catalogues, and each game's own."""
    package = assets.FOLDER.parent
    platform = [path for path in package.rglob("*") if package / "games" not in path.parents]
    owners = {game.folder: list(game.folder.rglob("*")) for game in games().values()}
    for folder, files in {assets.FOLDER: platform, **owners}.items():
        for domain, suffixes in {"django": (".py", ".html"), "djangojs": (".js",)}.items():
            sources = tuple(path for path in files if path.suffix in suffixes)
            for locale in LOCALES:
                path = folder / "locale" / locale / "LC_MESSAGES" / f"{domain}.po"
                yield Catalogue(path, locale, sources)


def _texts_in(source: Path) -> list[Text]:
    text = source.read_text(encoding="utf-8")
    if source.suffix == ".html":
        text = templatize(text)
    calls = [*CALL.finditer(text), *PLURAL_CALL.finditer(text)]
    return [tuple(map(ast.literal_eval, call.groups())) for call in calls]


def _forms(text: str | Sequence[str] | None) -> Text:
    return (text,) if isinstance(text, str) else tuple(text or ())


def _placeholders(text: Text) -> list[set[str]]:
    return [set(PLACEHOLDER.findall(form)) for form in text]


def _undated(catalogue: Catalog) -> Catalog:
    """The same translations must compile to the same bytes on any day."""
    catalogue.creation_date = catalogue.revision_date = datetime.fromtimestamp(0, UTC)
    return catalogue


if __name__ == "__main__":
    settings.configure()
    for catalogue in catalogues():
        catalogue.write(catalogue.translations())
        for fault in catalogue.faults():
            print(f"{catalogue.path}: {fault}")
