"""The third stage: from categories up the graph to topics."""
