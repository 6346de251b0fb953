# libtimebook-probe.
