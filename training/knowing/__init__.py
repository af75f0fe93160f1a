"""The data and the script behind `tomplugin/answering/wording/attribution.json`."""
