# Turns functions.table into lines for the macros of wrappers.c:
#   FUNCTION(name)
#   WRAPPER(name, symbol, ROLE, (parameters), (arguments), bytes, before, receiver)

function trimmed(text) {
    gsub(/^ +| +$/, "", text)
    gsub(/  +/, " ", text)
    return text
}

function expanded(list,    items, count, i, item, out) {
    count = split(list, items, ",")
    for (i = 1; i <= count; i++) {
        item = trimmed(items[i])
        out = out (i > 1 ? ", " : "") (item in defined ? defined[item] : item)
    }
    return out
}

function arguments_of(parameters,    items, count, i, out) {
    count = parameters == "void" ? 0 : split(parameters, items, ",")
    for (i = 1; i <= count; i++) {
        sub(/\[\]$/, "", items[i])
        sub(/.*[ *]/, "", items[i])
        out = out (i > 1 ? ", " : "") items[i]
    }
    return out
}

function wrapper(name, symbol, role, parameters, bytes, count_type, displacement_type) {
    gsub(/COUNT/, count_type, parameters)
    gsub(/DISPL/, displacement_type, parameters)
    printf "WRAPPER(%s, %s, %s, (%s), (%s), %s, %s, %s)\n", name, symbol, role, parameters,
        arguments_of(parameters), bytes, before, receiver
}

function emit(name, role, parameters, bytes) {
    if (sub(/^=/, "", name)) {
        print "#if HAS_MPI_4_CALLS"
        emit(name, "PERSIST", parameters ", MPI_Info info, MPI_Request *request", bytes)
        print "#endif"
        return
    }
    if (sub(/^\+/, "", name)) {
        sub(/, MPI_Status \*status$/, "", parameters)
        parameters = parameters ", MPI_Request *request"
        role = "POST"
    }
    print "FUNCTION(" name ")"
    wrapper(name, name, role, parameters, bytes, "int", "int")
    if (parameters ~ /COUNT|DISPL/) {
        print "#if MPI_VERSION >= 4"
        wrapper(name, name "_c", role, parameters, bytes, "MPI_Count", "MPI_Aint")
        print "#endif"
    }
}

/^#/ || /^$/ { next }
sub(/\\$/, "") { held = held $0; next }
{ $0 = held $0; held = "" }
$1 == "if" || $1 == "endif" { print "#" $0; next }
$1 == "class" { next }
$1 == "by_hand" { for (n = 2; n <= NF; n++) print "FUNCTION(" $n ")"; next }
$1 == "define" { defined[$2] = trimmed(substr($0, length($1 " " $2) + 1)); next }
{
    split($0, fields, "|")
    role = toupper(trimmed(fields[2]))
    bytes = trimmed(fields[4])
    before = trimmed(fields[5])
    receiver = fields[6] == "" ? "NO_RECEIVER" : "tbk_receiver(" trimmed(fields[6]) ", comm)"
    names_count = split(fields[1], names, " ")
    for (n = 1; n <= names_count; n++)
        emit(names[n], role == "" ? "ORDINARY" : role, expanded(fields[3]), bytes == "" ? "0" : bytes)
}
