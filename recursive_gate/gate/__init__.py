"""The one pipeline: from a range to its changes, their findings, the policy and a report."""
