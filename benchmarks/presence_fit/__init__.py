"""Fits the small model of coming and going to the model-written remarks in this folder."""
