# For circles.sh. Reads lines "include FILE HEADER" and "symbol OBJECT NAME TYPE", whose paths are
# relative to src/, and prints a shortest circle through each file or room that lies on one.

# Each layer and each tool is judged alone: tools define the same names, and layers.sh orders the rest.
function area_of(path,    parts) {
    split(path, parts, "/")
    return parts[1] == "tools" ? "tools/" parts[2] : parts[1]
}

# The edge joins the two entries, files or rooms, of the deepest folder that holds both paths.
function depend(user, used, reason,    from, to, from_depth, to_depth, folder, i, source, target) {
    if (area_of(user) != area_of(used))
        return
    sub(/\.[a-z]+$/, "", user)
    sub(/\.[a-z]+$/, "", used)
    from_depth = split(user, from, "/")
    to_depth = split(used, to, "/")
    folder = "src/"
    for (i = 1; i < from_depth && i < to_depth && from[i] == to[i]; i++)
        folder = folder from[i] "/"
    source = folder from[i] (i < from_depth ? "/" : "")
    target = folder to[i] (i < to_depth ? "/" : "")
    if (source == target || (source, target) in why)
        return
    if (!(source in degree))
        nodes[++node_count] = source
    edges[source, ++degree[source]] = target
    why[source, target] = reason
}

# Searches breadth first for the way back to `start`.
function report_circle(start,    queue, before, head, tail, node, next_node, i, steps) {
    queue[tail = 1] = start
    for (head = 1; head <= tail && !(start in before); head++) {
        node = queue[head]
        for (i = 1; node in degree && i <= degree[node]; i++) {
            next_node = edges[node, i]
            if (!(next_node in before)) {
                before[next_node] = node
                queue[++tail] = next_node
            }
        }
    }
    if (!(start in before))
        return
    node = start
    do {
        steps = "\n    " why[before[node], node] steps
        node = before[node]
        reported[node] = 1
    } while (node != start)
    print start ": error: lies on a circle of dependencies:" steps
    status = 1
}

$1 == "include" { depend($2, $3, $2 " includes " $3) }
$1 == "symbol" && $4 == "U" { users[++use_count] = $2; names[use_count] = $3 }
$1 == "symbol" && $4 != "U" { definers[area_of($2), $3] = $2 }

END {
    for (use = 1; use <= use_count; use++) {
        definer = definers[area_of(users[use]), names[use]]
        if (definer != "")
            depend(users[use], definer, users[use] " uses " names[use] " of " definer)
    }
    for (each = 1; each <= node_count; each++)
        if (!(nodes[each] in reported))
            report_circle(nodes[each])
    exit status
}
