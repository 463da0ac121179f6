"""Where records come from: files, PubMed, a library, the sample."""
