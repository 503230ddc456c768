# A Neo4j server for `graph: {backend: neo4j}`. See docs/graph.md.
#   export NEO4J_PASSWORD=...   (8 characters or more, without a slash)
#   docker compose up -d
services:
  neo4j:
    image: neo4j:5.26-community
    restart: unless-stopped
    ports:
      - "127.0.0.1:7687:7687"  # Bolt
      - "127.0.0.1:7474:7474"  # Neo4j Browser
    environment:
      NEO4J_AUTH: "neo4j/${NEO4J_PASSWORD:?Set NEO4J_PASSWORD first}"
      NEO4J_dbms_usage__report_enabled: "false"
    volumes:
      - neo4j-data:/data

volumes:
  neo4j-data:
