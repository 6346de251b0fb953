recorder_sources += lib/ledger/attachment.h lib/ledger/charges.c lib/ledger/charges.h \
  lib/ledger/copy.c lib/ledger/copy.h lib/ledger/journal.h lib/ledger/ledger.c lib/ledger/ledger.h \
  lib/ledger/tree.c lib/ledger/tree.h
