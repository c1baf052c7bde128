"""What should rise, or sink: one rule a file. Precision comes first, and every refusal has its reason."""
