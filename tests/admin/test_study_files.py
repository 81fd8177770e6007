"""YAML files and clones."""

import pytest
from django.apps import apps
from django.core.management import CommandError, call_command
from django.db import models, transaction
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from analysis.models import Scoring
from inference.errors import UserError
from studies.building.design import Design
from studies.models import Study
from studies.study_templates import TEMPLATES, create_study
from studies.transfer import clone_study, parts, study_from_yaml, yaml_of
from studies.transfer.records import EMBEDDED_IDS
from studies.transfer.references import References
from tests.admin.researching import send_files, signed_in, study_url
from tests.factories import Visitor, make_corpus, make_study

pytestmark = pytest.mark.django_db

BY_HAND = """\
slug: mine
title: Is it "clear"?
Consent: You may stop.
conditions:
  - name: no
    same_duration_as: 007
  - name: 007
    steps: "speed: rate = 2"
groups:
  - name: all
    blocks:
      - name: test
        task: ACR
        trials: 2
        conditions: [no, 007]
        params: {plays: 2}
sentences:
  - {corpus: tones, recording: s00}
  - {corpus: tones, recording: s01}
"""
JSON_WITHOUT_IDS = {
    "studies.block.params",
    "studies.participant.questionnaire",
    "studies.participant.headphone_scores",
    "studies.response.answer",
    "studies.adaptation.plan",
    "studies.adaptedrun.outcome",
    "inference.stimulus.time_map",
    "analysis.scoring.rules",
    "analysis.scoring.proposals",
    "analysis.scoring.refused",
}


def test_every_model_and_field_of_a_study_is_carried():
    """If this fails for something new, name it in studies/transfer/parts.py."""
    belonging = {Study}
    while more := {
        model
        for model in set(apps.get_models()) - belonging
        if any(field.related_model in belonging for field in model._meta.fields)
    }:
        belonging |= more
    every_part = (parts.STUDY, *parts.DESIGN, *parts.RECORDS)
    assert {model._meta.label_lower for model in belonging} - {p.label for p in every_part} == set(
        parts.LEFT_BEHIND
    )

    for part in every_part:
        meta = part.model._meta
        carried = {field.name for field in parts.record_fields(part)} | {
            "id",
            *parts.SECRETS.get(part.label, ()),
        }
        if part not in parts.RECORDS:
            carried |= {*parts.design_fields(part), *parts.MEMBERS, part.study_path.partition("__")[0]}
        assert {field.name for field in (*meta.fields, *meta.many_to_many)} <= carried, part.label
        for field in meta.fields:
            name = f"{part.label}.{field.name}"
            if isinstance(field, models.JSONField):
                assert (part.label, field.name) in EMBEDDED_IDS or name in JSON_WITHOUT_IDS, name
            if field.name == "file" or isinstance(field, models.FileField):
                assert parts.FILES.get(part.label) == field.name, name


def trials_by_name(study):
    design = Design(study)
    blocks, items = ({part.pk: str(part) for part in found} for found in (design.blocks, design.items))
    return [
        (
            str(row.group),
            [(blocks[b], items[i], [str(design.conditions[c]) for c in cs]) for b, i, cs in row.trials],
        )
        for row in design.rows()
    ]


def test_every_template_round_trips_to_the_same_trials():
    corpus = make_corpus(64, seconds=0.02)
    for template in TEMPLATES:
        study, _ = create_study(template, template, [corpus])
        text, trials = yaml_of(study), trials_by_name(study)
        study.delete()
        again = study_from_yaml(text, "study.yaml")
        assert yaml_of(again) == text, template
        assert trials_by_name(again) == trials, template


TEXT = st.text(st.characters(exclude_categories=["Cs"], exclude_characters="\0"), min_size=1, max_size=30)
TRICKY = st.sampled_from(
    ["no", "007", "null", "~", "1e3", "a: b", " # x", "- x\n\n", "2024-01-01", "*a", "\tx \n y"]
)


@settings(max_examples=25, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(name=TEXT | TRICKY, consent=TEXT | TRICKY)
def test_any_text_round_trips(name, consent):
    with transaction.atomic():
        study = Study.objects.create(slug="a", title=name, consent=consent)
        block = study.groups.create(name=name).blocks.create(name=name, trials=1, instructions=consent)
        block.conditions.add(study.conditions.create(name=name))
        Scoring.objects.create(study=study, rules={"ignored_words": [name]})
        again = study_from_yaml(yaml_of(study), "study.yaml", slug="b")
        assert (again.title, again.consent, again.scoring.rules) == (name, consent, {"ignored_words": [name]})
        assert again.groups.get().blocks.get(instructions=consent).conditions.get().name == name
        transaction.set_rollback(True)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_file_typed_by_hand_is_imported_in_the_admin(researcher, encoding):
    make_corpus(2).owners.add(researcher)
    client = signed_in(researcher)
    key, _ = send_files(client, {"mine.yaml": BY_HAND.replace("\n", "\r\n").encode(encoding)})
    client.post("/admin/studies/study/import/", {"upload": key})

    study = Study.for_user(researcher, "own").get(slug="mine")
    block = study.groups.get().blocks.get()
    assert (block.task, block.params, study.consent) == ("acr", {"plays": 2}, "You may stop.")
    assert [(c.name, c.steps, str(c.same_duration_as)) for c in block.conditions.all()] == [
        ("no", "", "007"),
        ("007", "speed:rate=2", "None"),
    ]


def test_every_problem_comes_with_its_line_and_nothing_is_made():
    make_corpus(2)
    text = BY_HAND
    for right, wrong in {
        "Consent": "consnet",
        "rate = 2": "rate=99",
        "trials: 2": "trials: many",
        "[no,": "[yes,",
        "plays: 2": "plays: 0",
        "s01": "s09",
    }.items():
        text = text.replace(right, wrong)
    with pytest.raises(UserError) as refusal:
        study_from_yaml(text, "mine.yaml")
    expected = {
        3: "Did you mean “consent”",
        8: "at most 4",
        14: "integer",
        15: "no condition “yes”",
        16: "at least 1",
        19: "no recording “s09”",
    }
    assert len(refusal.value.problems) == len(expected)
    for problem, (line, words) in zip(refusal.value.problems, expected.items(), strict=True):
        assert problem.startswith(f"mine.yaml, line {line}: ") and words in problem
    assert not Study.objects.exists()


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "empty"),
        ("slug: a\n\ttitle: b", "line 2: not valid YAML"),
        ("a: &a [x]\nb: *a", "line 2: aliases"),
        ("[" * 20 + "]" * 20, "nested"),
        ("[" * 100_000, "nest"),
        ("#" * 2_000_001, "at most"),
        ("listenlab: 2\nslug: a\ntitle: b", "line 1: this release reads format 1"),
        ("slug: a\ntitle: b\ntitle: c", "line 3: “title” is given twice"),
        ("slug: a\ntitle: b\nstate: open\n", "line 3: there is no setting “state”"),
        ("slug: a\ntitle: b\ngroups: [{name: g}, {name: g}]", "listed twice"),
        ("slug: a\ntitle: b\nconditions: [{name: c, same_duration_as: c}]", "line 3: .*cannot name itself"),
        ("slug: a\ntitle: b\ncompletion_code: X\nfull_code: X", "completion code must differ"),
        ("slug: a\ntitle: b\nscoring: {rules: {spellings: 3}}", "line 3: .*spellings"),
    ],
    ids=range(13),
)
def test_bad_files_are_refused_with_the_cause(text, message):
    with pytest.raises(UserError, match=message):
        study_from_yaml(text, "study.yaml")


@pytest.mark.parametrize("field", ["follow_up_of", "barred_by"])
def test_a_link_to_another_study_needs_a_recruiter_with_ids(field):
    Study.objects.create(slug="earlier", title="Earlier")
    text = f"slug: a\ntitle: b\n{field}: earlier\n"
    with pytest.raises(UserError, match=f"line 3: {field}: .*who arrives"):
        study_from_yaml(text, "study.yaml")
    assert "earlier" in yaml_of(study_from_yaml(f"{text}recruiter: prolific", "study.yaml"))


def test_what_is_kept_one_a_line_can_be_typed_as_a_list():
    question = "{name: native, text: Native, options: [yes, no], eligible: [yes]}"
    study = study_from_yaml(f"slug: a\ntitle: b\nrecognisers: [a/b, c/d]\nquestions: [{question}]", "a.yaml")
    assert (study.recogniser_names, study.questions.get().option_list) == (["a/b", "c/d"], ["yes", "no"])


def test_no_wrong_value_gives_anything_but_a_message():
    study = make_study(state="draft", trials=1)
    study.questions.create(name="age", text="Age?", kind="number", lowest=18)
    lines = yaml_of(study).replace("slug: study", "slug: other").splitlines()
    refused = 0
    for number, line in enumerate(lines):
        for wrong in ("", "[x]", "{x: y}", "-1", "9" * 30, ".nan", "nan"):
            text = "\n".join([*lines[:number], f"{line.partition(':')[0]}: {wrong}", *lines[number + 1 :]])
            with transaction.atomic():
                try:
                    study_from_yaml(text, "study.yaml")
                except UserError:
                    refused += 1
                transaction.set_rollback(True)
    assert refused > 3 * len(lines)


def test_a_file_cannot_name_what_is_not_its_readers(researcher):
    make_study("theirs", corpus=make_corpus(4), state="draft")
    text = BY_HAND.replace("speed: rate = 2", "noise:file=/etc/hostname") + "follow_up_of: theirs\n"
    with pytest.raises(UserError) as refusal:
        study_from_yaml(text, "mine.yaml", References(researcher))
    for words in ("you have no noise", "you have no corpus “tones”", "you run no study “theirs”"):
        assert words in str(refusal.value)


def test_a_clone_is_a_draft_with_the_design_and_no_answers(researcher):
    study = make_study(state="built")
    study.questions.create(name="age", text="Age?", kind="text", required=False)
    study.barred_by.add(Study.objects.create(slug="not-theirs", title="x"))
    study.collaborators.add(researcher)
    signed_in(researcher).post(study_url("clone", study), {"slug": "again"})

    clone = Study.for_user(researcher, "own").get()
    assert (clone.slug, clone.questions.count(), clone.barred_by.count()) == ("again", 1, 0)
    assert trials_by_name(clone) == trials_by_name(study)
    assert clone.completion_code != study.completion_code

    Visitor(opened := make_study("opened")).finish()
    clone, _ = clone_study(opened)
    assert (clone.slug, clone.state, clone.participants.count()) == ("opened-2", "draft", 0)


def test_the_command_exports_imports_and_clones(tmp_path, capsys):
    study, file = make_study(state="draft"), tmp_path / "study.yaml"
    call_command("study", "export", "study")
    assert capsys.readouterr().out == yaml_of(study)
    call_command("study", "export", "study", "--out", file)
    with pytest.raises(CommandError, match="exists already"):
        call_command("study", "export", "study", "--out", file)
    with pytest.raises(CommandError, match=r"study.yaml, line 3: .* “study-2” is free"):
        call_command("study", "import", file)
    call_command("study", "import", file, "--slug", "second")
    call_command("study", "clone", "second", "third")
    assert trials_by_name(Study.named("third")) == trials_by_name(study)
