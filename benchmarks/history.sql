-- Fills every table that grows with play from `copies`, each row of which names a real game to copy.
BEGIN;
INSERT INTO games (id, format, deck, numbers, guild_id, channel_id, day, started_at, ended_at, closed_at)
SELECT c.id, format, deck, numbers, guild, channel_id, day - back, started_at - 1000000 + c.id,
       ended_at - 1000000 + c.id, closed_at
FROM copies c JOIN games g ON g.id = like_;

INSERT INTO seats (game_id, seat, user_id, outcome, score, millis, ranked)
SELECT id, seat, iif(seat, second, first), outcome, score, millis + 20000 + id * 7919 % 60000, ranked
FROM copies JOIN seats ON game_id = like_;

INSERT INTO actions
SELECT id, seq, kind, at, seat, trios, grids, number, verdict, source_id, source_part, referee_id, way
FROM copies JOIN actions ON game_id = like_;

CREATE TEMP TABLE played AS
SELECT game_id, seat, guild_id, format, deck, day, ended_at, user_id, outcome, millis
FROM games JOIN seats ON game_id = id WHERE id > 3;

INSERT OR IGNORE INTO members (guild_id, user_id, name, excluded)
SELECT DISTINCT guild_id, user_id, 'player ' || user_id, false FROM played;

INSERT OR REPLACE INTO tallies
SELECT iif(day IS NULL, guild_id, 0), format, deck, user_id, count(*), sum(outcome != 'lost'), count(*), 0, min(millis)
FROM played GROUP BY 1, 2, 3, 4;

INSERT INTO rating_ledger
SELECT NULL, game_id, seat, guild_id, format, user_id, outcome, ended_at, 25, 3, 20 + game_id % 97 / 10.0, 3, 9
FROM played WHERE format = 'show';

INSERT OR REPLACE INTO ratings
SELECT guild_id, format, user_id, avg(mu), 3, count(*) FROM rating_ledger GROUP BY 1, 2, 3;

INSERT INTO daily_runs SELECT user_id, day, game_id, true, millis FROM played WHERE format = 'daily';
INSERT INTO daily_shares SELECT guild_id, day, user_id, millis FROM played WHERE format = 'daily';
INSERT OR REPLACE INTO daily_totals SELECT guild_id, user_id, count(*), sum(millis) FROM daily_shares GROUP BY 1, 2;
INSERT OR REPLACE INTO streaks (user_id, last_day, length, best)
SELECT user_id, max(day), count(*), count(*) FROM daily_runs GROUP BY 1;
COMMIT;
