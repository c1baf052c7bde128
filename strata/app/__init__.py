"""The use cases. Each front calls these, and `MemoryStrata` is their public face."""
