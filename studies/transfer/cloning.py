from typing import Any

from studies.building.sources import corpora_of, files_of
from studies.models import Study
from studies.transfer.reading import study_from_yaml
from studies.transfer.references import References
from studies.transfer.writing import yaml_of


def clone_study(study: Study, slug: str = "", owner: Any = None) -> tuple[Study, list[str]]:
    """A draft with the same design and seed, and warnings. It has no answers, and codes of its own."""
    references = References(
        owner,
        corpora={corpus.name: corpus for corpus in corpora_of(study)},
        assets={named: named[1] for named in files_of(study)},
        drops_studies=True,
    )
    if study.return_url and "{code}" not in study.return_url:
        references.warnings.append("The return address was left out, because it credits the original study.")
    slug = slug or Study.free_name("slug", study.slug)
    return study_from_yaml(
        yaml_of(study, with_codes=False), f"The design of “{study.slug}”", references, slug
    ), references.warnings
