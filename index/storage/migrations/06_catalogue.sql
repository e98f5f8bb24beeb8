-- The catalogue's other columns, as a JSON object.
ALTER TABLE videos ADD details TEXT NOT NULL DEFAULT '{}';

-- The catalogue's rows for each file of a video. They outlast the file, since the broadcast still took place.
CREATE TABLE listings (
    id INTEGER PRIMARY KEY,
    video INTEGER NOT NULL REFERENCES videos ON DELETE CASCADE,
    path BLOB NOT NULL,
    date TEXT,
    channel TEXT,
    programme TEXT,
    details TEXT NOT NULL,
    -- Whether it is the first to give this date and channel, and the video has others.
    repeat INTEGER NOT NULL DEFAULT 0
);
CREATE INDEX listings_by_video ON listings (video);
CREATE INDEX listings_of_repeats ON listings (video) WHERE repeat;

CREATE VIEW repeats AS
SELECT l.video, l.path, coalesce(l.date, v.date) AS date, coalesce(l.channel, v.channel) AS channel,
       coalesce(l.programme, v.programme) AS programme, l.details
FROM listings l JOIN videos v ON v.id = l.video WHERE repeat;

CREATE VIEW broadcasts AS
SELECT id AS video, path, date, channel, programme, details FROM videos UNION ALL SELECT * FROM repeats;
