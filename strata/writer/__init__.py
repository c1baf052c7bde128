"""The only code that changes a file. docs/safety.md gives the protocol and what it promises."""
