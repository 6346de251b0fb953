#!/bin/sh
# shellcheck source=tests/support/tap.sh
. "$(dirname "$0")/../../support/tap.sh"
[ "$with_command" = yes ] || skip_all 'built without the command'
command -v node >/dev/null || skip_all 'needs Node.js'
[ -d "$source_dir/tests/tool/page/node_modules" ] || skip_all 'needs npm ci in tests/tool/page'

node "$source_dir/tests/tool/page/speedscope.js" "$scratch"
