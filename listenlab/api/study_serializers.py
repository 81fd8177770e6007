from typing import Any

from django.conf import settings
from rest_framework import serializers

from studies.models import Pool, Study
from studies.recruiting.links import recruiting_link
from studies.study_templates import TEMPLATES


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
        return recruiting_link(study, self.context["request"])


class NewStudy(serializers.Serializer):
    slug = serializers.SlugField(max_length=60)
    template = serializers.ChoiceField(list(TEMPLATES), required=False)
    corpora = serializers.ListField(
        child=serializers.CharField(), required=False, max_length=100, help_text="Names, for the template."
    )
    language = serializers.ChoiceField(
        settings.LANGUAGES, required=False, help_text="Of the template's texts. Without it, the corpus's."
    )
    yaml = serializers.CharField(
        required=False, trim_whitespace=False, help_text="A study file, instead of a template."
    )

    def validate(self, data: dict[str, Any]) -> dict[str, Any]:
        if data.keys() != {"slug", "yaml"} and data.keys() - {"slug", "language"} != {"template", "corpora"}:
            raise serializers.ValidationError("Give either yaml, or a template and corpora.")
        return data


class PoolChoice(serializers.Serializer):
    pool = serializers.ChoiceField(Pool.values, default=Pool.REAL.value)
