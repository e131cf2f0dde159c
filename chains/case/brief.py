"""All that a comparison rests on, and the one file in which it travels."""

import io
import zipfile
import zlib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path

from pydantic import BaseModel, ValidationError

from chains import attribution, limits
from chains.errors import InputError
from chains.progress import Progress, portion, silent
from chains.reading import Filters, Text

_MANIFEST = "case.json"


@dataclass(frozen=True)
class Brief:
    known: Sequence[Text]
    questioned: Text
    closed: bool = False
    priors: Mapping[str, float] = field(default_factory=dict)
    suspect: str = ""
    left_out: Sequence[str] = ()
    """Known works that were dropped because the questioned text is one of them."""
    colours: Mapping[str, int] = field(default_factory=dict)
    preparation: Mapping[str, str] = field(default_factory=dict)
    """How the texts were chosen and filtered, in words, for the record."""

    def to_zip(self) -> bytes:
        """The texts as they were compared, so that no cleaning comes between them and a rerun."""
        texts = [self.questioned, *self.known]
        settings = {name: getattr(self, name) for name in _Manifest.model_fields if name != "texts"}
        manifest = _Manifest(texts=[(text.name, text.author) for text in texts], **settings)
        packed = io.BytesIO()
        with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED, compresslevel=3) as archive:
            archive.writestr(_MANIFEST, manifest.model_dump_json(indent=1))
            for number, text in enumerate(texts):
                archive.writestr(f"texts/{number}.txt", text.prose)
        return packed.getvalue()

    @classmethod
    def load(cls, path: str | Path) -> "Brief":
        try:
            with zipfile.ZipFile(path) as archive:
                if sum(member.file_size for member in archive.infolist()) > limits.UNPACKED_BYTES:
                    raise InputError(
                        f"{Path(path).name} unpacks to over {limits.UNPACKED_BYTES / 1e6:,.0f} MB."
                    )
                manifest = _Manifest.model_validate_json(archive.read(_MANIFEST))
                texts = [
                    Text(name, archive.read(f"texts/{number}.txt").decode(), author)
                    for number, (name, author) in enumerate(manifest.texts)
                ]
            return cls(texts[1:], texts[0], **manifest.model_dump(exclude={"texts"}))
        except (
            zipfile.BadZipFile,
            zlib.error,
            LookupError,
            RuntimeError,
            UnicodeError,
            ValidationError,
        ) as error:
            raise InputError(
                f"{Path(path).name} is damaged or is no case file; download one from a comparison’s report."
            ) from error


class _Manifest(BaseModel):
    """Text number N is the member `texts/N.txt`. The questioned text is first."""

    texts: list[tuple[str, str]]
    closed: bool
    priors: dict[str, float]
    suspect: str
    left_out: list[str]
    colours: dict[str, int]
    preparation: dict[str, str]


def describe_filters(filters: Filters) -> str:
    left_out = ["quoted speech"] * filters.quoted_speech + ["speaker labels"] * filters.speaker_labels
    return (
        "Left out: " + ", ".join([*left_out, *(f"“{word}”" for word in filters.words)]) if filters else "None"
    )


def fit_fairly(
    known: Sequence[Text], prose: str, progress: Progress = silent
) -> tuple[attribution.Fit, list[Text], list[str]]:
    """A fit that has not read `prose`, the texts that it was made from, and the works left out for that."""
    texts, left_out = list(known), list[str]()
    fit = attribution.fit(texts, portion(progress, 0, 0.7))
    while same := fit.known_works(prose):
        texts, left_out = attribution.without(texts, same), [*left_out, *same]
        if lost := set(fit.candidates) - {text.author for text in texts}:
            raise InputError(
                f"This text is all that is known of {' and '.join(sorted(lost))}; add another work of theirs."
            )
        fit = attribution.fit(texts, portion(progress, 0.7, 1))
    return fit, texts, left_out
