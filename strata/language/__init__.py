"""What a sentence says, in English or Chinese, without a model."""
