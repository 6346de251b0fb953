#!/bin/sh
# Test programs again, in other surroundings.
# shellcheck source=tests/support/tap.sh
. "$(dirname "$0")/../support/tap.sh"

# With LOCPATH set, glibc leaks in each call that loads a locale.
in_german() {
    localedef -i de_DE -f ISO-8859-1 "$scratch/de_DE" &&
        LSAN_OPTIONS=detect_leaks=0 LOCPATH=$scratch LC_ALL=de_DE tests/report/report.t >"$scratch/german" &&
        grep 'one half is 0,5' "$scratch/german"
}

check 'TIMEBOOK_CLOCK chooses clock_gettime' env TIMEBOOK_CLOCK=clock_gettime tests/os/clock.t
check 'the model holds on the real clock' env TEST_REAL_CLOCK=1 TEST_SEED=2 tests/record/model.t
check 'and for a meter' env TEST_METER=1 TEST_SEED=3 tests/record/model.t
if [ -e /usr/share/i18n/locales/de_DE ]; then
    check 'a locale with a decimal comma changes nothing' in_german
else
    skip 'a locale with a decimal comma changes nothing' 'no locale sources'
fi
done_testing
