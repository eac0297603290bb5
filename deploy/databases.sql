-- A database for each service. PostgreSQL runs this on its first start.
CREATE DATABASE fliperama_accounts;
CREATE DATABASE fliperama_lobby;
CREATE DATABASE fliperama_matches;
CREATE DATABASE fliperama_tournaments;
CREATE DATABASE fliperama_stats;
CREATE DATABASE fliperama_chat;
CREATE DATABASE fliperama_songs;
