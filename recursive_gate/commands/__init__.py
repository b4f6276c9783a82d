"""Each builds a range for the gate to judge, or a view of the record. The Python API is here."""
