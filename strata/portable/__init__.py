"""Memory as Portable Agent Memory v1 JSON. docs/portability.md says how it is mapped."""
