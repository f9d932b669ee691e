# The program of scripts/check-layers. Its operands are harness/layers.txt and every source file.

BEGIN {
    for (i = 2; i < ARGC; i++) is_source[ARGV[i]] = 1
    CONSOLE_OUTPUT = "stdout|stderr|v?printf|puts|putchar|perror|psignal|v?(warn|err)x"
    COMMAND_LINE = "argc|getopt|getopt_long|argp_parse|optarg|optind"
}

function report_violation(rule, message) {
    print FILENAME ":" FNR ": [" rule "] " message
    violation_count++
}

function normalize_path(path) {
    while (sub(/\/\.?\//, "/", path) || sub(/[^\/.][^\/]*\/\.\.\//, "", path)) {}
    return path
}

# Returns the directory directly under harness/ that holds `path`, or "" outside the harness.
function get_layer(path,    parts) {
    split(path, parts, "/")
    return parts[1] == "harness" ? parts[2] : ""
}

# Returns the project's file that `name` refers to, or "" for a system header.
function resolve_include(name,    directory, roots, root_count, i, path) {
    directory = FILENAME
    sub(/\/[^\/]*$/, "", directory)
    root_count = split(directory (layer == "" ? " plugins" : "") " harness/include harness", roots, " ")
    for (i = 1; i <= root_count; i++) {
        path = normalize_path(roots[i] "/" name)
        if (path in is_source) return path
    }
    return ""
}

function check_include(name,    included_layer) {
    included_layer = get_layer(resolve_include(name))
    if (included_layer == "" || included_layer == "include") return
    if (layer == "") {
        report_violation("private-header", "a plugin includes " name ", which is not a public header")
    } else if ((layer in rank) && (included_layer in rank) && rank[included_layer] > rank[layer]) {
        report_violation("layer-order", layer "/ includes " name ", from the higher layer " included_layer "/")
    }
}

# Returns `line` without comments and literals. Updates in_comment for a comment that spans lines.
function extract_code(line,    code) {
    code = ""
    while (line != "") {
        if (in_comment) {
            if (!match(line, /\*\//)) break
            in_comment = 0
        } else if (match(line, /"([^"\\]|\\.)*"|'([^'\\]|\\.)*'|\/\/.*|\/\*/)) {
            code = code substr(line, 1, RSTART - 1) " "
            in_comment = substr(line, RSTART, RLENGTH) == "/*"
        } else {
            return code line
        }
        line = substr(line, RSTART + RLENGTH)
    }
    return code
}

function contains_identifier(code, pattern) {
    return (" " code " ") ~ ("[^A-Za-z0-9_.>](" pattern ")[^A-Za-z0-9_]")
}

function check_console_use(code) {
    # Neither a format attribute nor flushing or redirecting a stream prints anything.
    gsub(/(format|fflush|fileno|setvbuf|setlinebuf) *\( *(printf|stdout|stderr)/, "", code)
    if (contains_identifier(code, CONSOLE_OUTPUT) || code ~ /(write|dprintf) *\( *(STD(OUT|ERR)_FILENO|[12] *,)/) {
        report_violation("console-output", layer "/ writes to stdout or stderr; use base/log or return the text")
    }
    if (contains_identifier(code, COMMAND_LINE) || code ~ /argv *\[ *[1-9][0-9]* *\] *([^= ]|==)/) {
        report_violation("command-line", layer "/ reads the command line; take a parameter instead")
    }
}

FILENAME == ARGV[1] {
    if ($0 ~ /^(#|$)/) next
    if ($1 !~ /\//) rank[$1] = FNR
    if ($2 == "console") has_console[$1] = 1
    next
}

FNR == 1 {
    layer = get_layer(FILENAME)
    module = FILENAME
    gsub(/^harness\/|\.[a-z]+$/, "", module)
    in_comment = 0
    if (layer != "" && !(layer in rank)) report_violation("unknown-layer", layer " is not in " ARGV[1])
}

!in_comment && /^[ \t]*#[ \t]*include[ \t]*["<]/ {
    split($0, include_fields, /["<>]/)
    check_include(include_fields[2])
    next
}

layer != "" && !(layer in has_console) && !(module in has_console) { check_console_use(extract_code($0)) }

END { exit violation_count > 0 }
