#!/bin/sh
# shellcheck source=tests/support/tap.sh
. "$(dirname "$0")/../support/tap.sh"
on_ranks 2 env TIMEBOOK_CHECKPOINT="$scratch" TIMEBOOK_CHECKPOINT_SECONDS=0.5 tests/hardening/soak
