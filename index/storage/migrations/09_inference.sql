-- The fingerprint of the code that inferred each stored programme, where that is known.
CREATE TABLE inferred (video INTEGER PRIMARY KEY REFERENCES videos ON DELETE CASCADE, fingerprint TEXT NOT NULL);
