-- A packed analysis is brought up to date when it is read, so that a large library opens at once.
ALTER TABLE analyses ADD format INTEGER NOT NULL DEFAULT 1;

-- The version of each stage that observed the video, as a JSON object.
ALTER TABLE videos ADD stages TEXT NOT NULL DEFAULT '{}';
UPDATE videos SET stages = json_patch('{}', json_object(
    'shots', iif(width, 1, NULL),
    'faces', iif(width, 1, NULL),
    'lips', iif(EXISTS (SELECT 1 FROM figures WHERE video = videos.id AND screen_seconds > 0), 1, NULL),
    'text', iif(width AND json_extract(recipe, '$.captions') IS NOT 0, 1, NULL),
    'voices', 1,
    'speech', iif(EXISTS (SELECT 1 FROM figures WHERE video = videos.id AND speaking_seconds > 0)
                  AND NOT EXISTS (SELECT 1 FROM passages WHERE video = videos.id), 0, NULL),
    'subtitles', iif(EXISTS (SELECT 1 FROM passages WHERE video = videos.id), 1, NULL)
));

-- Every word that a video's evidence holds, once, under the video's id, so that a name can be traced.
CREATE VIRTUAL TABLE vocabulary USING fts5 (words, tokenize = ascii, columnsize = 0, detail = none);
CREATE TRIGGER vocabulary_follows_video AFTER DELETE ON videos
BEGIN
    DELETE FROM vocabulary WHERE rowid = old.id;
END;
