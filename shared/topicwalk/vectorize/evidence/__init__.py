"""The sources of evidence: what each says that a mention gives a topic."""
