# Judges the first finding of a run with a fault, given the run that has it mended. It prints a line
# that begins with "right" or "WRONG". All rows of the first finding's kind count for its saving.
def matches($wanted): $wanted == "*" or (. // "-" | tostring) == $wanted;
def ms: . * 1000 | round;

(.mpi_span[0].seconds.max - ($mended[0].mpi_span[0].seconds.max // 0)) as $saving
| .findings[0] as $first
| ([.findings[] | select(.kind == $first.kind).seconds] | add // 0) as $claimed
| if $kind == "none" then $first == null
  else $first.kind == ($kind | gsub("_"; " "))
    and ($first.rank | matches($rank))
    and if $way == "accounts" then $first.account | matches($account)
        else $first.function | matches($function) end
    and ($claimed - $saving | fabs) <= 0.2 * $saving
  end
| [if . then "right" else "WRONG" end, $name, $way,
   if $first then "\($first.kind), \($first.account // "-"), \($first.function // "-"), rank \($first.rank // "-"): \($claimed | ms) ms"
   else "no finding" end
   + if $kind == "none" then "" else "; true \($saving | ms) ms" end]
| @tsv
