"""The base class of the rule-based components."""

from collections.abc import Iterable, Iterator

from spacy.pipeline import Pipe
from spacy.tokens import Doc


class RuleBasedPipe(Pipe):
    """A component that processes one Doc at a time, and passes exceptions to the pipeline's error handler."""

    name: str

    def annotate(self, doc: Doc) -> None:
        raise NotImplementedError

    def __call__(self, doc: Doc) -> Doc:
        self._try_annotate(doc)
        return doc

    def pipe(self, stream: Iterable[Doc], *, batch_size: int = 128) -> Iterator[Doc]:
        return filter(self._try_annotate, stream)

    def _try_annotate(self, doc: Doc) -> bool:
        """Annotate `doc`. Return False if the error handler suppressed an exception."""
        try:
            self.annotate(doc)
        except Exception as error:
            self.get_error_handler()(self.name, self, [doc], error)
            return False
        return True
