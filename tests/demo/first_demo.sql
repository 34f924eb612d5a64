-- A data/demo.db that the first release's demo made. Ann, Bo and Referee each solved one practice run.
BEGIN TRANSACTION;
CREATE TABLE actions (
	game_id BIGINT NOT NULL, 
	seq INTEGER NOT NULL, 
	kind TEXT NOT NULL, 
	at BIGINT NOT NULL, 
	seat INTEGER, 
	trios TEXT, 
	grids TEXT, 
	number BIGINT, 
	verdict TEXT, 
	source_id BIGINT, 
	source_part INTEGER, 
	referee_id BIGINT, 
	PRIMARY KEY (game_id, seq), 
	FOREIGN KEY(game_id) REFERENCES games (id) ON DELETE CASCADE
)
 WITHOUT ROWID

;
INSERT INTO "actions" VALUES(1,0,'start',1798190641721,NULL,NULL,'19 10 14 22 11 18 4 7 24',NULL,NULL,NULL,NULL,NULL);
INSERT INTO "actions" VALUES(1,1,'shown',1798190641721,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "actions" VALUES(1,2,'hap',1798190642260,0,'2-4-8',NULL,NULL,'right',1585951244592087040,0,NULL);
INSERT INTO "actions" VALUES(1,3,'hap',1798190642260,0,'3-6-8',NULL,NULL,'right',1585951244592087040,1,NULL);
INSERT INTO "actions" VALUES(1,4,'hap',1798190642260,0,'5-7-9',NULL,NULL,'right',1585951244592087040,2,NULL);
INSERT INTO "actions" VALUES(1,5,'gyul',1798190642782,0,NULL,NULL,NULL,'right',1585951246781513728,0,NULL);
INSERT INTO "actions" VALUES(2,0,'start',1798190644559,NULL,NULL,'13 0 23 20 10 3 26 5 9',NULL,NULL,NULL,NULL,NULL);
INSERT INTO "actions" VALUES(2,1,'shown',1798190644559,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "actions" VALUES(2,2,'hap',1798190645194,0,'1-2-7',NULL,NULL,'right',1585951256898174976,0,NULL);
INSERT INTO "actions" VALUES(2,3,'hap',1798190645194,0,'1-3-6',NULL,NULL,'right',1585951256898174976,1,NULL);
INSERT INTO "actions" VALUES(2,4,'hap',1798190645194,0,'2-4-5',NULL,NULL,'right',1585951256898174976,2,NULL);
INSERT INTO "actions" VALUES(2,5,'hap',1798190645194,0,'3-4-7',NULL,NULL,'right',1585951256898174976,3,NULL);
INSERT INTO "actions" VALUES(2,6,'hap',1798190645194,0,'5-6-7',NULL,NULL,'right',1585951256898174976,4,NULL);
INSERT INTO "actions" VALUES(2,7,'gyul',1798190646044,0,NULL,NULL,NULL,'right',1585951260463333376,0,NULL);
INSERT INTO "actions" VALUES(3,0,'start',1798190651696,NULL,NULL,'38 3 43 37 44 26 50 65 49 56 67 60',NULL,NULL,NULL,NULL,NULL);
INSERT INTO "actions" VALUES(3,1,'shown',1798190651697,NULL,NULL,NULL,NULL,NULL,NULL,NULL,NULL);
INSERT INTO "actions" VALUES(3,2,'hap',1798190652881,0,'2-7-11',NULL,NULL,'right',1585951289139789824,0,NULL);
INSERT INTO "actions" VALUES(3,3,'hap',1798190652881,0,'3-6-12',NULL,NULL,'right',1585951289139789824,1,NULL);
INSERT INTO "actions" VALUES(3,4,'gyul',1798190654359,0,NULL,NULL,NULL,'right',1585951295338971136,0,NULL);
CREATE TABLE alembic_version (
	version_num VARCHAR(32) NOT NULL, 
	CONSTRAINT alembic_version_pkc PRIMARY KEY (version_num)
);
INSERT INTO "alembic_version" VALUES('0001');
CREATE TABLE claims (
	"key" TEXT NOT NULL, 
	at BIGINT NOT NULL, 
	PRIMARY KEY ("key")
);
CREATE TABLE dailies (
	day BIGINT NOT NULL, 
	grid TEXT NOT NULL, 
	PRIMARY KEY (day)
);
CREATE TABLE daily_runs (
	user_id BIGINT NOT NULL, 
	day BIGINT NOT NULL, 
	game_id BIGINT, 
	over BOOLEAN NOT NULL, 
	millis BIGINT, 
	PRIMARY KEY (user_id, day)
);
CREATE TABLE daily_shares (
	guild_id BIGINT NOT NULL, 
	day BIGINT NOT NULL, 
	user_id BIGINT NOT NULL, 
	millis BIGINT, 
	PRIMARY KEY (guild_id, day, user_id)
);
CREATE TABLE daily_totals (
	guild_id BIGINT NOT NULL, 
	user_id BIGINT NOT NULL, 
	solved INTEGER NOT NULL, 
	millis BIGINT NOT NULL, 
	PRIMARY KEY (guild_id, user_id)
);
CREATE TABLE games (
	id INTEGER NOT NULL PRIMARY KEY AUTOINCREMENT, 
	format TEXT NOT NULL, 
	deck TEXT NOT NULL, 
	numbers TEXT NOT NULL, 
	guild_id BIGINT NOT NULL, 
	channel_id BIGINT NOT NULL, 
	day INTEGER, 
	started_at BIGINT NOT NULL, 
	ended_at BIGINT, 
	closed_at BIGINT
);
INSERT INTO "games" VALUES(1,'practice','classic','{"penalty":10000,"idle":1800000,"hints":true,"from_code":false}',1456074443980800002,1456074443980800005,NULL,1798190641721,1798190642782,1798190642782);
INSERT INTO "games" VALUES(2,'practice','finale','{"penalty":10000,"idle":1800000,"hints":true,"from_code":false}',1456074443980800002,1456074443980800005,NULL,1798190644559,1798190646044,1798190646044);
INSERT INTO "games" VALUES(3,'practice','deathmatch','{"penalty":10000,"idle":1800000,"hints":true,"from_code":false}',1456074443980800002,1456074443980800005,NULL,1798190651696,1798190654359,1798190654359);
CREATE TABLE members (
	guild_id BIGINT NOT NULL, 
	user_id BIGINT NOT NULL, 
	name TEXT NOT NULL, 
	excluded BOOLEAN NOT NULL, 
	PRIMARY KEY (guild_id, user_id)
);
INSERT INTO "members" VALUES(1456074443980800002,1456074443980800009,'Ann',0);
INSERT INTO "members" VALUES(1456074443980800002,1456074443980800010,'Bo',0);
INSERT INTO "members" VALUES(1456074443980800002,1456074443980800011,'Referee',0);
CREATE TABLE notes (
	"key" TEXT NOT NULL, 
	value TEXT NOT NULL, 
	PRIMARY KEY ("key")
);
INSERT INTO "notes" VALUES('commands of 1456074443980800000','fbbc72aad03c44f66c038ff78cc05ee4d0c2c980e90f2d516afcb2b41c81aa52');
CREATE TABLE people (
	user_id BIGINT NOT NULL, 
	colourblind BOOLEAN NOT NULL, 
	PRIMARY KEY (user_id)
);
CREATE TABLE posts (
	guild_id BIGINT NOT NULL, 
	post TEXT NOT NULL, 
	date TEXT NOT NULL, 
	claimed_at BIGINT NOT NULL, 
	game_id BIGINT, 
	sent BOOLEAN NOT NULL, 
	PRIMARY KEY (guild_id, post, date)
);
CREATE TABLE rating_ledger (
	id INTEGER NOT NULL, 
	game_id BIGINT, 
	seat INTEGER NOT NULL, 
	guild_id BIGINT NOT NULL, 
	format TEXT NOT NULL, 
	user_id BIGINT, 
	outcome TEXT NOT NULL, 
	at BIGINT NOT NULL, 
	mu_before DOUBLE NOT NULL, 
	sigma_before DOUBLE NOT NULL, 
	mu DOUBLE NOT NULL, 
	sigma DOUBLE NOT NULL, 
	matches INTEGER NOT NULL, 
	PRIMARY KEY (id), 
	FOREIGN KEY(game_id) REFERENCES games (id) ON DELETE CASCADE
);
CREATE TABLE ratings (
	guild_id BIGINT NOT NULL, 
	format TEXT NOT NULL, 
	user_id BIGINT NOT NULL, 
	mu DOUBLE NOT NULL, 
	sigma DOUBLE NOT NULL, 
	matches INTEGER NOT NULL, 
	PRIMARY KEY (guild_id, format, user_id)
);
CREATE TABLE room_holds (
	game_id BIGINT NOT NULL, 
	channel_id BIGINT NOT NULL, 
	user_id BIGINT NOT NULL, 
	PRIMARY KEY (game_id, channel_id, user_id), 
	FOREIGN KEY(game_id) REFERENCES games (id) ON DELETE CASCADE
);
CREATE TABLE room_locks (
	channel_id BIGINT NOT NULL, 
	user_id BIGINT NOT NULL, 
	guild_id BIGINT NOT NULL, 
	allow BIGINT, 
	deny BIGINT, 
	PRIMARY KEY (channel_id, user_id)
);
CREATE TABLE rooms (
	guild_id BIGINT NOT NULL, 
	channel_id BIGINT NOT NULL, 
	PRIMARY KEY (guild_id, channel_id)
);
CREATE TABLE schedules (
	guild_id BIGINT NOT NULL, 
	post TEXT NOT NULL, 
	channel_id BIGINT NOT NULL, 
	minute INTEGER NOT NULL, 
	zone TEXT NOT NULL, 
	role_id BIGINT, 
	due_at BIGINT NOT NULL, 
	problem TEXT, 
	PRIMARY KEY (guild_id, post)
);
CREATE TABLE seats (
	game_id BIGINT NOT NULL, 
	seat INTEGER NOT NULL, 
	user_id BIGINT, 
	outcome TEXT, 
	score INTEGER, 
	millis BIGINT, 
	ranked BOOLEAN, 
	PRIMARY KEY (game_id, seat), 
	FOREIGN KEY(game_id) REFERENCES games (id) ON DELETE CASCADE
)
 WITHOUT ROWID

;
INSERT INTO "seats" VALUES(1,0,1456074443980800009,'solved',NULL,1061,1);
INSERT INTO "seats" VALUES(2,0,1456074443980800010,'solved',NULL,1485,1);
INSERT INTO "seats" VALUES(3,0,1456074443980800011,'solved',NULL,2662,1);
CREATE TABLE servers (
	guild_id BIGINT NOT NULL, 
	forum_id BIGINT, 
	threads BOOLEAN NOT NULL, 
	private BOOLEAN NOT NULL, 
	left_at BIGINT, 
	PRIMARY KEY (guild_id)
);
INSERT INTO "servers" VALUES(1456074443980800002,NULL,0,0,NULL);
CREATE TABLE streaks (
	user_id BIGINT NOT NULL, 
	last_day INTEGER NOT NULL, 
	length INTEGER NOT NULL, 
	best INTEGER NOT NULL, 
	PRIMARY KEY (user_id)
);
CREATE TABLE tallies (
	guild_id BIGINT NOT NULL, 
	format TEXT NOT NULL, 
	deck TEXT NOT NULL, 
	user_id BIGINT NOT NULL, 
	played INTEGER NOT NULL, 
	won INTEGER NOT NULL, 
	ranked INTEGER NOT NULL, 
	points INTEGER NOT NULL, 
	best_millis BIGINT, 
	PRIMARY KEY (guild_id, format, deck, user_id)
);
INSERT INTO "tallies" VALUES(1456074443980800002,'practice','classic',1456074443980800009,1,1,1,0,1061);
INSERT INTO "tallies" VALUES(1456074443980800002,'practice','finale',1456074443980800010,1,1,1,0,1485);
INSERT INTO "tallies" VALUES(1456074443980800002,'practice','deathmatch',1456074443980800011,1,1,1,0,2662);
CREATE INDEX daily_runs_by_time ON daily_runs (day, millis);
CREATE INDEX daily_runs_marks ON daily_runs (day) WHERE game_id IS NULL;
CREATE INDEX daily_shares_by_person ON daily_shares (user_id, day);
CREATE INDEX daily_totals_by_person ON daily_totals (user_id);
CREATE INDEX games_by_place ON games (guild_id, channel_id, id);
CREATE INDEX games_unclosed ON games (id) WHERE closed_at IS NULL;
CREATE INDEX members_by_person ON members (user_id);
CREATE INDEX ratings_by_person ON ratings (user_id);
CREATE INDEX schedules_by_due ON schedules (due_at);
CREATE INDEX tallies_by_person ON tallies (user_id);
CREATE INDEX actions_by_referee ON actions (referee_id) WHERE referee_id IS NOT NULL;
CREATE INDEX rating_ledger_by_board ON rating_ledger (guild_id, format, id);
CREATE INDEX rating_ledger_by_game ON rating_ledger (game_id);
CREATE INDEX rating_ledger_by_person ON rating_ledger (user_id, id);
CREATE INDEX seats_by_person ON seats (user_id, game_id);
DELETE FROM "sqlite_sequence";
INSERT INTO "sqlite_sequence" VALUES('games',3);
COMMIT;
