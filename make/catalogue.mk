.PHONY: catalogue

# Creates canvas_daemon/locales/$(CODE).po, or brings it up to date with the source.
catalogue: $(VENV)/.product
	$(if $(CODE),,$(error Name the language: make catalogue CODE=fr))
	$(BIN)/python -m scripts.catalogues "$(CODE)"
