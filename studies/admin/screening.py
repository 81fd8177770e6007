"""The questionnaire, the headphone check, the exclusion rules, and overriding them."""

from django import forms
from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.views.decorators.http import require_POST

from inference.errors import UserError
from studies.admin.base import study_page, study_tab, study_view
from studies.admin.design_forms import editing
from studies.models import Override, Question, Study
from studies.models.question import MAX_QUESTIONS
from studies.screening.overrides import override

study_tab(60, "Screening", "screening")


class RulesForm(forms.ModelForm):
    class Meta:
        model = Study
        fields = Study.SCREENING_FIELDS


class QuestionForm(forms.ModelForm):
    class Meta:
        model = Question
        fields = ["text", "name", "kind", "required", "options", "eligible", "lowest", "highest"]

    def clean_name(self) -> str:
        # They are saved one by one, so even a name that another is about to give up is taken.
        others = Question.objects.filter(study=self.instance.study_id).exclude(pk=self.instance.pk)
        if others.filter(name=self.cleaned_data["name"]).exists():
            raise forms.ValidationError("Another question has this name.")
        return self.cleaned_data["name"]


class OverrideForm(forms.ModelForm):
    class Meta:
        model = Override
        fields = ["action", "reason"]


Questions = forms.inlineformset_factory(
    Study, Question, QuestionForm, extra=1, max_num=MAX_QUESTIONS, validate_max=True, can_delete_extra=False
)


@study_view("screening/", "screening")
def screening(request: HttpRequest, study: Study) -> HttpResponse:
    rules = RulesForm(request.POST or None, instance=study)
    questions = Questions(request.POST or None, instance=study)
    if rules.is_valid() & questions.is_valid():
        with editing(study):
            rules.save()
            questions.save()
        messages.success(request, "Saved.")
        return redirect(request.path)
    return study_page(request, study, "screening", rules=rules, questions=questions)


@study_view("listeners/<int:participant_id>/override/", "override")
@require_POST
def override_rules(request: HttpRequest, study: Study, participant_id: int) -> HttpResponse:
    participant = get_object_or_404(study.participants, pk=participant_id)
    form = OverrideForm(request.POST)
    if not form.is_valid():
        raise UserError("Give a reason of at most 200 characters: it is kept with the study's records.")
    override(participant, form.cleaned_data["action"], form.cleaned_data["reason"], request.user)
    return redirect("admin:studies_study_listener", study.pk, participant.pk)
