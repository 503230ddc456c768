"""Where cards come from. A source turns one file into sightings."""
