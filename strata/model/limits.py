"""Format versions, and the limits past which input is refused. See docs/safety.md."""

FORMAT = 1

NOTE_BYTES = 8 * 1024 * 1024
PROPERTIES_BYTES = 256 * 1024
PROPERTY_VALUES = 100_000
NESTING = 64
CAPTURE_CHARACTERS = 20_000
IMPORT_BYTES = 128 * 1024 * 1024
