recorder_sources += lib/record/accounts.c lib/record/accounts.h lib/record/book.c \
  lib/record/book.h lib/record/book_lock.c lib/record/book_lock.h lib/record/books.c \
  lib/record/edge_clock.c lib/record/edge_clock.h \
  lib/record/frames.c lib/record/frames.h lib/record/general_path.c lib/record/general_path.h \
  lib/record/hot.c lib/record/hot_path.h lib/record/misuse.c lib/record/misuse.h \
  lib/record/naming.c lib/record/naming.h lib/record/pending_misuse.c lib/record/pending_misuse.h \
  lib/record/recorder.h lib/record/slots.h lib/record/stack.c lib/record/stack.h \
  lib/record/thread_books.c lib/record/thread_books.h lib/record/timeline.h lib/record/timing.c \
  lib/record/timing.h
