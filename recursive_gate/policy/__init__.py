"""Configuration and waivers, and the rule that a change cannot excuse what it introduces."""
