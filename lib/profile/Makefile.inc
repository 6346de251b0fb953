viewer_sources += lib/profile/core_sheets.c lib/profile/core_sheets.h lib/profile/hosts.c \
  lib/profile/hosts.h lib/profile/json.c lib/profile/json.h lib/profile/moments.c \
  lib/profile/moments.h lib/profile/plain_sheet.c lib/profile/plain_sheet.h lib/profile/plan.c \
  lib/profile/plan.h lib/profile/profile.c lib/profile/profile.h lib/profile/schema.c \
  lib/profile/schema.h lib/profile/tree_links.c lib/profile/tree_links.h lib/profile/viewer.c \
  lib/profile/viewer.h lib/profile/wire.c lib/profile/wire.h
