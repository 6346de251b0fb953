#!/bin/sh
# shellcheck source=tests/support/tap.sh
. "$(dirname "$0")/../../support/tap.sh"
[ "$with_command" = yes ] || skip_all 'built without the command'
command -v node >/dev/null || skip_all 'needs Node.js'
chromium=$(command -v chromium || command -v chromium-browser) || skip_all 'needs Chromium'
[ -d "$source_dir/tests/tool/page/node_modules" ] || skip_all 'needs npm ci in tests/tool/page'

CHROMIUM=$chromium node "$source_dir/tests/tool/page/page.js" "$scratch"
