-- For a silent hit, its `Appearance.lips` as JSON: a list of start, end, log-odds and whether they look spoken.
ALTER TABLE hits ADD lips TEXT;
