"""Uploading another platform's response table, and saying which of its columns is which."""

from pathlib import Path
from typing import Any

from django import forms
from django.core.files.storage import default_storage
from django.utils.text import get_valid_filename
from unfold.widgets import UnfoldAdminFileFieldWidget

from analysis.models import Report
from inference.errors import UserError
from inference.response_table import COLUMNS, REQUIRED, guess_columns, read_header
from inference.stored.storage import local_copy

MOST_MEGABYTES = 100
MAIN_COLUMNS = (*REQUIRED, "reference", "response", "accuracy", "rating", "position")


class UploadForm(forms.Form):
    table = forms.FileField(
        widget=UnfoldAdminFileFieldWidget,
        help_text=(
            f"CSV, TSV, XLSX, JSON or a report's bundle, with one row per trial. Up to {MOST_MEGABYTES} MB."
        ),
    )
    language = forms.RegexField(
        r"^[A-Za-z]{2,12}([-_][A-Za-z0-9]{2,8})*$",
        required=False,
        help_text="Of typed answers, as a code such as en, de or zh. Empty for English, Chinese or Japanese.",
    )

    def clean(self) -> None:
        if self.errors:
            return
        file, language = self.cleaned_data["table"], self.cleaned_data["language"]
        if file.size > MOST_MEGABYTES * 2**20:
            raise forms.ValidationError(
                f"{file.name} is over {MOST_MEGABYTES} MB. Use `listenlab analyze` for it."
            )
        self.report = report = Report(title=file.name[:200], options={"language": language})
        name = get_valid_filename(f"{Path(file.name).stem[:40]}_").rstrip("_.") or "table"
        name += get_valid_filename(f"_{Path(file.name).suffix[:8]}")[1:]
        report.upload = default_storage.save(report.stored_name(f"upload/{name}"), file)
        try:
            if not name.lower().endswith(".zip"):
                with local_copy(report.upload) as path:
                    header, rows = read_header(path, language or "en")
                report.sample = [header, *([cell[:80] for cell in row] for row in rows)]
        except UserError as error:
            default_storage.delete(report.upload)
            raise forms.ValidationError(error.problems) from error

    def save(self, user: Any) -> Report:
        self.report.created_by = user
        self.report.save()
        return self.report


class MappingForm(forms.Form):
    title = forms.CharField(max_length=200)
    accuracy_out_of = forms.TypedChoiceField(
        choices=[
            ("", "Percentages"),
            (1, "Proportions, out of 1"),
            (100, "Percentages, though none is above 1"),
        ],
        coerce=int,
        empty_value=None,
        required=False,
        label="Accuracy is given in",
    )
    margin = forms.FloatField(
        required=False,
        min_value=0.001,
        label="Equivalence margin",
        help_text="The largest difference that would not matter. With none, equivalence is not tested.",
    )

    def __init__(self, report: Report, data: Any = None) -> None:
        header, options = (report.sample or [[]])[0], report.options
        mapping = options.get("columns") or guess_columns(header)
        initial = {
            "title": report.title,
            "accuracy_out_of": options.get("accuracy_out_of"),
            **options.get("plan", {}),
        }
        super().__init__(data, initial=initial | mapping)
        self.report = report
        for column in COLUMNS.values() if header else []:
            self.fields[column.name] = forms.ChoiceField(
                choices=[("", "—"), *((name, name) for name in header if name)],
                required=column.name in REQUIRED,
                help_text=column.meaning,
            )

    def main_fields(self) -> list[forms.BoundField]:
        """A column that was guessed is shown with these, so that no guess goes unseen."""
        return [f for f in self if f.name in MAIN_COLUMNS or (f.name in COLUMNS and f.value())]

    def other_fields(self) -> list[forms.BoundField]:
        return [field for field in self if field not in self.main_fields()]

    def clean(self) -> None:
        has = self.cleaned_data.get
        if self.report.sample and not (
            (has("reference") and has("response")) or has("accuracy") or has("rating")
        ):
            raise forms.ValidationError("Choose an outcome: reference and response, or accuracy, or rating.")

    def save(self) -> None:
        data = self.cleaned_data
        self.report.title = data["title"]
        self.report.options |= {
            "columns": {name: data[name] for name in COLUMNS if name in data},
            "accuracy_out_of": data["accuracy_out_of"],
            "plan": {"margin": data["margin"]} if data["margin"] else {},
        }
        # The earlier files answer another mapping, so they are no longer offered.
        self.report.made_at, self.report.summary = None, ""
        self.report.save()
