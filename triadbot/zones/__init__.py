"""Time zones as people ask for them: by name, abbreviation, offset, city or country."""
