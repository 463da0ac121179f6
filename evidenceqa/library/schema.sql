-- A record's slot is its place in the search index. The three integers are hashes (see rows.py).
CREATE TABLE records (
    slot INTEGER PRIMARY KEY,
    pmid TEXT,
    doi INTEGER,
    title INTEGER NOT NULL,
    abstract INTEGER,
    record BLOB NOT NULL  -- JSON, compressed with zlib
);
CREATE INDEX records_by_pmid ON records (pmid) WHERE pmid IS NOT NULL;
CREATE INDEX records_by_doi ON records (doi) WHERE doi IS NOT NULL;
CREATE INDEX records_by_title ON records (title);

-- The full-text index. A segment covers `span` slots from `first`, and holds the words of `indexed` records.
CREATE TABLE segments (first INTEGER PRIMARY KEY, span INTEGER NOT NULL, indexed INTEGER NOT NULL, profiles BLOB NOT NULL);
CREATE TABLE postings (segment INTEGER, stem TEXT, postings BLOB NOT NULL, PRIMARY KEY (segment, stem)) WITHOUT ROWID;

-- What the reader made of an abstract, under the signature of its models.
CREATE TABLE readings (abstract INTEGER PRIMARY KEY, signature TEXT NOT NULL, reading BLOB NOT NULL);

-- Retracted papers, whatever their own records say. The key is a PMID, a DOI or a title (see rows.py).
CREATE TABLE retractions (pmid TEXT PRIMARY KEY, notice TEXT NOT NULL) WITHOUT ROWID;

-- Files that were loaded to their end, by SHA-256 (see loading.py).
CREATE TABLE files (digest TEXT PRIMARY KEY) WITHOUT ROWID
