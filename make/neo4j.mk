.PHONY: test-neo4j

# Needs a JDK (17 or later) and Maven, which fetches the server (tests/neo4j_server/pom.xml).
test-neo4j: $(VENV)/.dev
	$(BIN)/pytest -m 'neo4j and not models'
