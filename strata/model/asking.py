"""The words by which Strata's own calls of a model are known, should a host store them."""

TASK = "You edit an AI agent's long-term memory."
TRIAL = 'Reply with this JSON and nothing else: {"proposals": []}'
