-- The videos that an unfinished relink has dealt with, and the release that did so.
CREATE TABLE relinked (video INTEGER PRIMARY KEY, release TEXT NOT NULL);
