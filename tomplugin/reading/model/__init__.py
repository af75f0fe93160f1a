"""Reading by a chat model, in any language."""

from tomplugin.reading.model.inference import ChatInference, Inference, LocalInference
from tomplugin.reading.model.reader import ModelReader

__all__ = ["ChatInference", "Inference", "LocalInference", "ModelReader"]
