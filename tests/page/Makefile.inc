# These need Node.js and `npm ci`, and are skipped without them.
test_scripts += tests/page/page.sh tests/page/speedscope.sh
EXTRA_DIST += tests/page/browser.js tests/page/page.js tests/page/profiles.js \
  tests/page/speedscope.js tests/page/support.js package.json package-lock.json tsconfig.json \
  eslint.config.js
