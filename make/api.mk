.PHONY: test-api

test-api: $(VENV)/.dev
	$(BIN)/pytest tests/api/conformance.py
