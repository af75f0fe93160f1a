"""The default reader, which needs no key and no download."""

from tomplugin.beliefs.facts import Fact
from tomplugin.beliefs.views import View
from tomplugin.reading import messages, story
from tomplugin.reading.conversation import read_conversation
from tomplugin.reading.formats import Narration
from tomplugin.reading.formats.documents import document
from tomplugin.reading.reader import Reading
from tomplugin.reading.shared import Shared


class KeyFreeReader:
    """Reads English stories, transcripts and mixes of the two, in any supported format."""

    can_skip_presence = True
    """`read` takes `infer_presence=False`."""
    _reads_claims = True

    def read(self, text: str, context: View, *, infer_presence: bool = True) -> Reading:
        """Read a story or transcript whole. `context` is reality so far.

        Without `infer_presence`, only directions, notices and narration move people.
        """
        parts, warnings = document(text)
        passages = [part.text for part in parts if isinstance(part, Narration)]
        if len(passages) == len(parts):
            reading = story.read_story("\n\n".join(passages), context)
        else:
            reading = read_conversation(
                parts, context, infer_presence=infer_presence, claims=self._reads_claims
            )
        reading.warnings += warnings
        return reading

    def claims(self, speaker: str, text: str, context: View) -> tuple[Fact, ...]:
        """Return what a live message claims. `context` is what its whole audience shares."""
        return messages.claims(speaker, text, Shared.of(context, speaker))
