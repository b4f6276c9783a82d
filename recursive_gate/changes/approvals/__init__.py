"""Works out what is approved in a range. Imported only where a repository uses approvals."""
