"""One job a file. Each adds steps to a plan, and none touches the disk."""
