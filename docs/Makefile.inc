nobase_dist_doc_DATA = README.md docs/architecture.md docs/checkpoints.md docs/command.md \
  docs/details.md docs/file-format.md docs/fortran.md docs/guide.md docs/installing.md \
  docs/migrating.md docs/page.png docs/performance.md docs/report.md docs/sampling.md docs/scale.md \
  docs/throughput.md docs/work-and-waiting.md
dist_man3_MANS = docs/timebook.3
