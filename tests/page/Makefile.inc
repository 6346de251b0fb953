# These need Node.js and `npm ci`, and are skipped without them.
