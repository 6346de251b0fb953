# The HTML page, as bytes for the command to embed. A script comes after those that it imports.
page_parts = tool/page/theme.css tool/page/main.js
page_sources = tool/page/assemble.sh tool/page/page.html $(page_parts)
EXTRA_DIST += $(page_sources)
CLEANFILES += tool/page/page.inc

tool/page/page.inc: $(page_sources)
	$(AM_V_GEN)$(MKDIR_P) tool/page && \
	  (cd $(srcdir) && $(SHELL) $(page_sources)) >$@.tmp && mv $@.tmp $@
