"""What each line of a note says, worked out once and cached."""
