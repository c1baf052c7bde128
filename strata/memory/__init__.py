"""What the notes mean as memory: lifetimes, visibility, pins, ages, facts and projects."""
