"""What no longer holds in L1 to L3 and the topic notes, tagged or not. Each file finds one kind."""
