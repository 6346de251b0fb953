# Turns functions.table into lines for the macros of wrappers.c:
#   FUNCTION(name)
#   WRAPPER(name, symbol, ROLE, (parameters), (arguments), bytes, before, receiver,
#           (notes before the call), (what it frees), (notes after it))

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

function has(parameters, name) {
    return (parameters ",") ~ ("[ *]" name "(\\[\\])?,")
}

function statuses_of(parameters) {
    if (has(parameters, "statuses"))
        return "(statuses, MPI_STATUSES_IGNORE)"
    return has(parameters, "status") ? "(status, MPI_STATUS_IGNORE)" : ""
}

# A persistent or partitioned request that is no plain message is not followed.
function notes_of_message(name, role, parameters,    posting, out) {
    if (!has(parameters, "comm") || has(parameters, "partitions") || role == "PEEK")
        return ""
    posting = role == "PERSIST" ? "PREPARED" : name == "Probe" ? "PROBED" : "POSTED"
    if (destination != "")
        out = "tbk_note_send(note, comm, " destination ", " (has(parameters, "to_tag") ? "to_tag" : "tag") ", " posting ");"
    if (has(parameters, "from") || (destination == "" && has(parameters, "peer")))
        out = out " tbk_note_receive(note, comm, " (has(parameters, "from") ? "from, from_tag, " : "peer, tag, ") posting ", " \
            (has(parameters, "out_count") ? "out_count, out_type" : has(parameters, "type") ? "count, type" : "0, MPI_DATATYPE_NULL") ");"
    return out
}

# The kind and the name of the handle that a collective is called on.
function subject_of(parameters) {
    return parameters ~ /^MPI_File / ? "OF_FILE, file" : parameters ~ /^MPI_Comm / ? "OF_MESSAGES, comm" : "OF_WINDOW, win"
}

function frees(parameters) {
    return parameters ~ /^MPI_(Comm|File|Win) \*/
}

# The size is one that must be the same on all ranks.
function notes_of_collective(name, parameters,    size, subject, halves) {
    subject = subject_of(parameters)
    if (frees(parameters) && split(subject, halves, ", "))
        return "if (" halves[2] ") tbk_note_collective_on(note, HANDLE(" halves[1] ", handle_at(" halves[2] ", 0)));"
    if (!has(parameters, "comm"))
        return "tbk_note_collective_on(note, HANDLE(" subject "));"
    size = "-1, MPI_DATATYPE_NULL"
    if (has(parameters, "count") && has(parameters, "type"))
        size = "count, type"
    else if (has(parameters, "in_count") && has(parameters, "out_count") && name !~ /eighbor/)
        size = name ~ /catter/ ? "is_in_place(out) ? -1 : out_count, out_type" : "is_in_place(in) ? -1 : in_count, in_type"
    return "tbk_note_collective(note, comm, " (has(parameters, "root") ? "root" : "NO_ROOT") ", " size ");"
}

function notes_before(name, role, parameters,    out, requests) {
    requests = has(parameters, "requests") ? "count, requests" : parameters ~ /^MPI_Request \*request/ ? "1, request" : ""
    if (requests != "" && role == "POST")
        return "tbk_note_start(note, " requests ");"
    if (has(parameters, "file") && has(parameters, "count"))
        out = "tbk_note_file_access(file, count, type); "
    if (is_collective && role != "PERSIST" && parameters ~ /MPI_(Comm comm|Comm \*comm|File|Win)/)
        return out notes_of_collective(name, parameters)
    if (is_collective || out != "")
        return out
    if (requests != "" && role != "ORDINARY" && name !~ /get_status/)
        out = "tbk_note_requests(note, " requests ", " (has(parameters, "index") || has(parameters, "indices") ? "false" : "true") ");"
    else
        out = notes_of_message(name, role, parameters)
    return out (out != "" && statuses_of(parameters) != "" ? " KEEP_STATUSES" statuses_of(parameters) ";" : "")
}

function notes_after(name, role, parameters,    out, child, statuses, count) {
    child = name ~ /dup/ ? "OF_MESSAGES, handle_at(made, 0)" : parameters ~ /, MPI_File \*file$/ ? "OF_FILE, handle_at(file, 0)" : \
        parameters ~ /, MPI_Win \*win$/ ? "OF_WINDOW, handle_at(win, 0)" : ""
    if (child != "")
        out = "tbk_communicator_add_child(HANDLE(" child "), comm, " (has(parameters, "path") ? "path" : "\"\"") ", call.id);"
    else if (has(parameters, "made"))
        out = "tbk_communicator_add(handle_at(made, 0), call.id);"
    if (parameters ~ /, MPI_Request \*request$/)
        return out " tbk_note_request(note, handle_at(request, 0), BYTES_SO_FAR, " (role == "PERSIST" ? "true" : "false") ");"
    statuses = statuses_of(parameters)
    if (statuses == "" || name == "Probe" || notes_before(name, role, parameters) !~ /KEEP_STATUSES/)
        return out
    count = has(parameters, "indices") ? "*done, indices" : has(parameters, "index") ? "1, index" : \
        has(parameters, "requests") ? "count, NULL" : "1, NULL"
    return "COMPLETED(" count ", USED_STATUSES" statuses ");"
}

function wrapper(name, symbol, role, parameters, bytes, count_type, displacement_type) {
    gsub(/COUNT/, count_type, parameters)
    gsub(/DISPL/, displacement_type, parameters)
    printf "WRAPPER(%s, %s, %s, (%s), (%s), %s, %s, %s, (%s), (%s), (%s))\n", name, symbol, role, parameters,
        arguments_of(parameters), bytes, before, receiver, notes_before(name, role, parameters),
        frees(parameters) ? "RETIRE(" subject_of(parameters) ")" : "", notes_after(name, role, parameters)
}

function emit(name, role, parameters, bytes) {
    if (sub(/^=/, "", name)) {
        emit(name, "PERSIST", parameters ", MPI_Info info, MPI_Request *request", bytes)
        return
    }
    if (sub(/^\+/, "", name)) {
        sub(/, MPI_Status \*status$/, "", parameters)
        parameters = parameters ", MPI_Request *request"
        role = "POST"
    }
    print "FUNCTION(" name ")"
    wrapper(name, name, role, parameters, bytes, "int", "int")
    if (parameters ~ /COUNT|DISPL/)
        wrapper(name, name "_c", role, parameters, bytes, "MPI_Count", "MPI_Aint")
}

/^#/ || /^$/ { next }
sub(/\\$/, "") { held = held $0; next }
{ $0 = held $0; held = "" }
$1 == "class" { class = $2; next }
$1 == "by_hand" { for (n = 2; n <= NF; n++) print "FUNCTION(" $n ")"; next }
$1 == "define" { defined[$2] = trimmed(substr($0, length($1 " " $2) + 1)); next }
{
    split($0, fields, "|")
    is_collective = sub(/collective/, "", fields[2]) || class ~ /COLLECTIVE|SET_UP/
    role = toupper(trimmed(fields[2]))
    bytes = trimmed(fields[4])
    before = trimmed(fields[5])
    destination = trimmed(fields[6])
    receiver = destination == "" ? "NO_RECEIVER" : "tbk_receiver(" destination ", comm)"
    names_count = split(fields[1], names, " ")
    for (n = 1; n <= names_count; n++)
        emit(names[n], role == "" ? "ORDINARY" : role, expanded(fields[3]), bytes == "" ? "0" : bytes)
}
