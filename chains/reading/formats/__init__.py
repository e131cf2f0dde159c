"""Each format to its characters, its metadata and the spans that it marks as not prose."""
