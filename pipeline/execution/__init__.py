"""Running shards, in this process or on Ray."""
