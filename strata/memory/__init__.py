"""What the notes mean as memory: pins, ages, anchors, facts and Strata's ledgers."""
