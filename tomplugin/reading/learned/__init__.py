"""The trained reader: one small encoder that finds the facts in what people write."""
