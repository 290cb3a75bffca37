CREATE TABLE IF NOT EXISTS customers (id INTEGER PRIMARY KEY, token TEXT NOT NULL UNIQUE, addresses TEXT NOT NULL);
CREATE TABLE IF NOT EXISTS chats (id INTEGER PRIMARY KEY, customer INTEGER NOT NULL, saved TEXT NOT NULL);

-- The sample shop's customers. The tokens stand for a real sign-in.
INSERT OR IGNORE INTO customers VALUES
    (1, hex(randomblob(16)), '["Home", "Cabin"]'),
    (2, hex(randomblob(16)), '["Office"]');
