"""Where each link leads, by Obsidian's rules; what a broken one meant; and the graph."""
