"""Czech places: spellings, case forms and pronunciations."""
