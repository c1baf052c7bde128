"""Every format that Strata stores, with its version and its migrations. Nothing here writes."""
