"""The grader that needs no download: rules for plain faults, fitted weights for the rest."""
