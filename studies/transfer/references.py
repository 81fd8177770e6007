"""What the names in a study file stand for."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from inference.errors import UserError
from inference.models import Asset, Corpus, Recording
from inference.steps import Call, Chain, parse_chain
from studies.models import Study


def visible(model: Any, user: Any, access: str = "view") -> Any:
    """With no user, as on the command line, everything."""
    return model.for_user(user, access) if user else model.objects.all()


@dataclass
class References:
    """A file can name what its reader may use, and what came with it in a clone or an archive."""

    user: Any = None
    corpora: dict[str, Corpus] = field(default_factory=dict)
    assets: Mapping[tuple[str, str], str] = field(default_factory=dict)
    """For a kind and a name in the file, the name here."""
    drops_studies: bool = False
    """Leave out a link to a study that is not the reader's, instead of refusing the file."""
    warnings: list[str] = field(default_factory=list)
    _recordings: dict[int, dict[str, int]] = field(default_factory=dict)

    def corpus(self, name: str) -> Corpus:
        if name not in self.corpora:
            found = visible(Corpus, self.user).filter(name=name).first()
            if found is None:
                raise UserError(f"you have no corpus “{name}”. Import it first, or use an archive.")
            self.corpora[name] = found
        return self.corpora[name]

    def recording(self, corpus_name: str, name: str) -> Recording:
        corpus = self.corpus(corpus_name)
        if corpus.pk not in self._recordings:
            self._recordings[corpus.pk] = dict(corpus.recordings.values_list("name", "pk"))
        if name not in self._recordings[corpus.pk]:
            raise UserError(f"the corpus “{corpus_name}” has no recording “{name}”.")
        return Recording(pk=self._recordings[corpus.pk][name], corpus=corpus, name=name)

    def study(self, slug: str) -> Study | None:
        # Linking two studies tells of the other's listeners, so it takes the right to run that one.
        found = visible(Study, self.user, "change").filter(slug=slug).first()
        if found is None:
            if not self.drops_studies:
                raise UserError(f"you run no study “{slug}”.")
            self.warnings.append(f"Its link to the study “{slug}” was left out: you run no such study here.")
        return found

    def steps(self, text: str) -> str:
        return str(Chain(tuple(map(self._call, parse_chain(text).calls))))

    def _call(self, call: Call) -> Call:
        values = dict(call.values)
        for param in call.step.params:
            if not (param.asset and (name := values[param.name])):
                continue
            if (param.asset, name) in self.assets:
                values[param.name] = self.assets[param.asset, name]
            elif not visible(Asset, self.user).filter(kind=param.asset, name=name).exists():
                raise UserError(f"you have no {param.asset} “{name}”: add it under “Adjusters and noises”.")
        return replace(call, values=values)
