"""The GitHub Action: from an event to a verdict, annotations, a summary and outputs."""
