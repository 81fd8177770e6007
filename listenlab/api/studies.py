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

from analysis.jobs import start_report
from listenlab.api.base import MemberViewSet, Problems
from listenlab.api.reports import JobSerializer
from listenlab.api.study_serializers import NewStudy, PoolChoice, StudySerializer
from studies.building.build import start_build
from studies.building.lifecycle import close_study, open_study
from studies.models import Pool, Study
from studies.response_table import response_rows, responses_csv
from studies.study_templates import create_study
from studies.transfer import study_from_yaml, yaml_of
from studies.transfer.references import References

REAL = Q(slots__pool=Pool.REAL)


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
            corpora = [references.corpus(name) for name in data["corpora"]]
            with transaction.atomic():
                study, _ = create_study(data["slug"], data["template"], corpora, data.get("language", ""))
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
        file = responses_csv(self.get_object(), _valid(PoolChoice, request.query_params)["pool"])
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

    @extend_schema(
        summary="Build its stimuli and transcripts",
        request=None,
        responses={202: JobSerializer, 400: Problems},
    )
    @action(detail=True, methods=["post"])
    def build(self, request: Request, slug: str) -> Response:
        job = start_build(self.require_change(self.get_object()), request.user)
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
        return Response(JobSerializer(start_report(study, pool, request.user)).data, status=202)

    def _described(self, study: Study, status: int = 200) -> Response:
        return Response(self.get_serializer(self.get_queryset().get(pk=study.pk)).data, status=status)


def _valid(kind: type[serializers.Serializer], data: Any) -> dict[str, Any]:
    serializer = kind(data=data)
    serializer.is_valid(raise_exception=True)
    return serializer.validated_data
