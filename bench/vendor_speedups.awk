# Reads one results CSV and writes a CSV with the ok rows of cuda.auto and shm.auto. In it, `baseline` is
# the fastest ok cusparse.*, cub.* or ompi.* row of the same case, whichever baseline the run used.
# The first two columns are `op` and `benchmark`, and the last is `speedup`.

# Splits `line` into `cells` at unquoted commas, keeping the quotes. Returns the cell count.
function split_cells(line, cells,    parts, part_count, cell_count, is_quoted, i) {
    part_count = split(line, parts, ",")
    for (i = 1; i <= part_count; i++) {
        if (is_quoted) cells[cell_count] = cells[cell_count] "," parts[i]
        else cells[++cell_count] = parts[i]
        if (gsub(/"/, "\"", parts[i]) % 2) is_quoted = !is_quoted
    }
    return cell_count
}

# Joins the cells that identify a case: those between `impl` and `status`, except tunables.
function join_case_cells(cells,    joined, i) {
    for (i = column["impl"] + 1; i < column["status"]; i++)
        if (header[i] !~ /\./) joined = joined "," cells[i]
    return joined
}

{ sub(/\r$/, "") }

NR == 1 {
    for (i = split_cells($0, header); i > 0; i--) column[header[i]] = i
    print "op,benchmark,impl" join_case_cells(header) ",status,median_us,baseline,speedup"
    next
}

{
    split_cells($0, cells)
    impl = cells[column["impl"]]
    status = cells[column["status"]]
    median_us = cells[column["median_us"]]
    benchmark = cells[column["op"]] "," cells[column["benchmark"]]
    key = benchmark join_case_cells(cells)
}

status == "skipped" { next }

status != "ok" {
    print FILENAME ":" NR ": " impl " has status " status "; a mean without it would mislead" >"/dev/stderr"
    has_failed = 1
    next
}

impl ~ /^(cusparse|cub|ompi)\./ && (!(key in baseline) || median_us + 0 < baseline_us[key]) {
    baseline[key] = impl
    baseline_us[key] = median_us + 0
}

impl ~ /^(cuda|shm)\.auto$/ {
    row_key[++row_count] = key
    row_us[row_count] = median_us
    row_text[row_count] = benchmark "," impl join_case_cells(cells) ",ok," median_us
}

END {
    if (has_failed) exit 1
    for (i = 1; i <= row_count; i++) {
        key = row_key[i]
        if (key in baseline) print row_text[i] "," baseline[key] "," baseline_us[key] / row_us[i]
        else print FILENAME ": omitted, since no vendor row is ok: " key >"/dev/stderr"
    }
}
