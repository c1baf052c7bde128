"""The limits past which input is refused. See docs/safety.md."""

KB = 1024
MB = 1024 * KB

NOTE_BYTES = 8 * MB
PROPERTIES_BYTES = 256 * KB
PROPERTY_VALUES = 100_000
NESTING = 64
CAPTURE_CHARACTERS = 20_000
IMPORT_BYTES = 128 * MB
