import io
import json
from tempfile import TemporaryFile
from typing import Any

from django.db import transaction
from django.db.models import Count, Q, QuerySet
from django.http import FileResponse, HttpResponse
from drf_spectacular.utils import extend_schema, extend_schema_view
from rest_framework import serializers
from rest_framework.decorators import action
from rest_framework.request import Request
from rest_framework.response import Response

from analysis.jobs import report_study
from inference.response_table import write_responses
from listenlab.api.base import MemberViewSet, Problems
from listenlab.api.reports import JobSerializer
from studies.admin.overview import link_for
from studies.building.build import build_study
from studies.building.lifecycle import close_study, open_study
from studies.models import Pool, Study
from studies.response_table import response_rows
from studies.study_templates import TEMPLATES, create_study
from studies.transfer import study_from_yaml, yaml_of
from studies.transfer.references import References

REAL = Q(slots__pool=Pool.REAL)


class StudySerializer(serializers.ModelSerializer):
    slots = serializers.IntegerField(source="slot_count", help_text="0 until the study opens.")
    filled = serializers.IntegerField(help_text="Slots that have a usable finisher.")
    link = serializers.SerializerMethodField(help_text="For listeners.")

    class Meta:
        model = Study
        fields = [
            "slug",
            "title",
            "template",
            "state",
            "slots",
            "filled",
            "link",
            "created_at",
            "opened_at",
            "closed_at",
        ]

    def get_link(self, study: Study) -> str:
        return link_for(self.context["request"], study)


class NewStudy(serializers.Serializer):
    slug = serializers.SlugField(max_length=60)
    template = serializers.ChoiceField(list(TEMPLATES), required=False)
    corpora = serializers.ListField(
        child=serializers.CharField(), required=False, max_length=100, help_text="Names, for the template."
    )
    yaml = serializers.CharField(
        required=False, trim_whitespace=False, help_text="A study file, instead of a template."
    )

    def validate(self, data: dict[str, Any]) -> dict[str, Any]:
        if data.keys() - {"slug"} not in ({"yaml"}, {"template", "corpora"}):
            raise serializers.ValidationError("Give either yaml, or a template and corpora.")
        return data


class PoolChoice(serializers.Serializer):
    pool = serializers.ChoiceField(Pool.values, default=Pool.REAL.value)


@extend_schema_view(list=extend_schema(summary="Your studies"), retrieve=extend_schema(summary="One study"))
class Studies(MemberViewSet):
    """A design with its listeners and their answers."""

    serializer_class = StudySerializer
    lookup_field = "slug"
    lookup_value_regex = "[-a-zA-Z0-9_]+"

    def get_queryset(self) -> QuerySet:
        counts = {"slot_count": Count("slots", filter=REAL), "filled": Count("slots__owner", filter=REAL)}
        return Study.for_user(self.request.user).annotate(**counts).order_by("-pk")

    @extend_schema(summary="Make a draft", request=NewStudy, responses={201: StudySerializer, 400: Problems})
    def create(self, request: Request) -> Response:
        data, references = _valid(NewStudy, request.data), References(request.user)
        if "yaml" in data:
            study = study_from_yaml(data["yaml"], "yaml", references, data["slug"])
        else:
            with transaction.atomic():
                study, _ = create_study(
                    data["slug"], data["template"], list(map(references.corpus, data["corpora"]))
                )
                study.owners.add(references.user)
        return self._described(study, status=201)

    @extend_schema(summary="Its design, as a study file", responses={(200, "application/yaml"): str})
    @action(detail=True, url_path=r"design\.yaml")
    def design(self, request: Request, slug: str) -> HttpResponse:
        study = self.get_object()
        return HttpResponse(
            yaml_of(study, study.allows(request.user, "change")),
            content_type="application/yaml; charset=utf-8",
        )

    @extend_schema(
        summary="Its response table, as CSV",
        description="One row for each trial. Analyse the rows whose `set_aside` is empty. Text that a "
        "spreadsheet would run as a formula has an apostrophe before it.",
        parameters=[PoolChoice],
        responses={(200, "text/csv"): str},
    )
    @action(detail=True, url_path=r"responses\.csv")
    def responses_csv(self, request: Request, slug: str) -> FileResponse:
        rows = response_rows(self.get_object(), _valid(PoolChoice, request.query_params)["pool"])
        text = io.TextIOWrapper(TemporaryFile(), "utf-8", "replace", newline="")  # noqa: SIM115 (the response closes it)
        write_responses(text, rows)
        file = text.detach()
        file.seek(0)
        return FileResponse(file, filename=f"{slug}-responses.csv", content_type="text/csv; charset=utf-8")

    @extend_schema(
        summary="Its response table, as JSON lines",
        description="The same rows, with every text exactly as it was typed.",
        parameters=[PoolChoice],
        responses={(200, "application/jsonl"): str},
    )
    @action(detail=True, url_path=r"responses\.jsonl")
    def responses_jsonl(self, request: Request, slug: str) -> FileResponse:
        rows = response_rows(self.get_object(), _valid(PoolChoice, request.query_params)["pool"])
        file = TemporaryFile()  # noqa: SIM115 (the response closes it)
        file.writelines(f"{json.dumps(row)}\n".encode() for row in rows)
        file.seek(0)
        return FileResponse(file, filename=f"{slug}-responses.jsonl", content_type="application/jsonl")

    @extend_schema(summary="Build its stimuli and transcripts", request=None, responses={202: JobSerializer})
    @action(detail=True, methods=["post"])
    def build(self, request: Request, slug: str) -> Response:
        study = self.require_change(self.get_object())
        job = build_study.enqueue(
            "Build stimuli and transcripts", subject=study, by=request.user, study_id=study.pk
        )
        return Response(JobSerializer(job).data, status=202)

    @extend_schema(
        summary="Freeze it and let listeners in",
        request=None,
        responses={200: StudySerializer, 400: Problems},
    )
    @action(detail=True, methods=["post"])
    def open(self, request: Request, slug: str) -> Response:
        open_study(study := self.require_change(self.get_object()))
        return self._described(study)

    @extend_schema(
        summary="Turn new listeners away", request=None, responses={200: StudySerializer, 400: Problems}
    )
    @action(detail=True, methods=["post"])
    def close(self, request: Request, slug: str) -> Response:
        close_study(study := self.require_change(self.get_object()))
        return self._described(study)

    @extend_schema(
        summary="Make a report. The job's result is its id",
        request=PoolChoice,
        responses={202: JobSerializer},
    )
    @action(detail=True, methods=["post"])
    def report(self, request: Request, slug: str) -> Response:
        study, pool = self.require_change(self.get_object()), _valid(PoolChoice, request.data)["pool"]
        job = report_study.enqueue("Report", subject=study, by=request.user, study_id=study.pk, pool=pool)
        return Response(JobSerializer(job).data, status=202)

    def _described(self, study: Study, status: int = 200) -> Response:
        return Response(self.get_serializer(self.get_queryset().get(pk=study.pk)).data, status=status)


def _valid(kind: type[serializers.Serializer], data: Any) -> dict[str, Any]:
    serializer = kind(data=data)
    serializer.is_valid(raise_exception=True)
    return serializer.validated_data
