"""The data and scripts behind the trained reader."""
