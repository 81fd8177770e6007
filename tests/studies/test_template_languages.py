import pytest
from django.core.management import call_command

from inference.models import Corpus
from studies.markup import render_markdown
from studies.models import Block, Study
from studies.study_templates import TEMPLATES, create_study
from tests.admin.researching import signed_in, study_url
from tests.factories import make_corpus

pytestmark = pytest.mark.django_db


@pytest.mark.parametrize("language", ["zh-hans", "ja"])
def test_every_template_is_translated_and_keeps_its_emphasis(language):
    for template in TEMPLATES.values():
        for name, english in template.words("en").items():
            translated = template.words(language)[name]
            assert translated.isascii() == (not english), (template.name, name)
            assert render_markdown(translated).count("<strong>") == english.count("**") // 2


def test_listeners_read_the_corpus_language_unless_another_is_chosen():
    corpus = make_corpus(5, seconds=0.02)
    for corpus.language, language in (("zh_CN", "zh-hans"), ("JA", "ja"), ("de", "en"), ("en-GB", "en")):
        study, _ = create_study(corpus.language, "mos", [corpus])
        assert (study.language, study.consent) == (language, TEMPLATES["mos"].words(language)["consent"])
    assert Corpus.objects.get().language == "en"
    call_command("study", "create", "chosen", "--template", "mos", "--corpus", "tones", "--language", "ja")
    assert Study.named("chosen").title == "音声を聞いて評価する"


def test_changing_the_language_translates_only_what_is_still_the_templates(researcher):
    study, _ = create_study("study", "speed-quality", [make_corpus(42, seconds=0.02)])
    study.owners.add(researcher)
    client, url = signed_in(researcher), study_url("change", study)
    shown = {field.name: field.value() or "" for field in client.get(url).context["form"]}
    as_sent = {"consent": study.consent.replace("\n", "\r\n"), "title": "My own", "language": "zh-hans"}
    client.post(url, shown | as_sent)

    study.refresh_from_db()
    chinese = TEMPLATES["speed-quality"].words("zh-hans")
    assert (study.title, study.consent, study.instructions) == (
        "My own",
        chinese["consent"],
        chinese["instructions"],
    )
    assert [block.params["question"] for block in Block.objects.all()] == ["这段语音听起来有多轻松？"] * 2
