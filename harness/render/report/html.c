/* A self-contained HTML file: no external resources and no scripts. */
#include "render/report/document.h"

#include <stdint.h>
#include <string.h>

static const char style_sheet[] =
    "body{font:15px/1.45 system-ui,sans-serif;color:#1b1b1b;background:#fff;max-width:68em;"
    "margin:2em auto;padding:0 1em;overflow-wrap:anywhere}\n"
    "h2{border-bottom:1px solid #ccc;margin-top:1.8em}\n"
    "div{overflow-x:auto;margin:.8em 0}\n"
    "table{border-collapse:collapse;font-size:13px;font-variant-numeric:tabular-nums;"
    "overflow-wrap:break-word}\n"
    "th,td{padding:.25em .7em;text-align:left;vertical-align:top}\n"
    "th{border-bottom:1px solid #555;vertical-align:bottom}\n"
    "td{max-width:52em}details td{max-width:none;white-space:nowrap}\n"
    "tbody tr:nth-child(even){background:#f4f4f4}\n"
    ".number{text-align:right}td.number{white-space:nowrap}\n"
    "th.group{text-align:center;border:0}\n"
    ".best{font-weight:bold}.fault{color:#b00020}\n"
    "img{display:block;width:56em;max-width:100%;margin:1.2em 0}\n"
    "summary{cursor:pointer;color:#0072b2}\n";

static void append_escaped(string_buffer *out, const char *text) {
    while (*text) {
        const size_t plain_length = strcspn(text, "&<>\"'");
        string_buffer_append(out, text, plain_length);
        text += plain_length;
        if (*text) {
            const char *entity = *text == '&'   ? "amp"
                                 : *text == '<' ? "lt"
                                 : *text == '>' ? "gt"
                                 : *text == '"' ? "quot"
                                                : "#39";
            string_buffer_printf(out, "&%s;", entity);
            text++;
        }
    }
}

static void write_element(string_buffer *out, const char *tag, const char *text) {
    string_buffer_printf(out, "<%s>", tag);
    append_escaped(out, text);
    string_buffer_printf(out, "</%s>\n", tag);
}

static void write_header(string_buffer *out, const char *title) {
    string_buffer_printf(out,
                         "<!DOCTYPE html>\n<html lang=\"en\">\n<head>\n<meta charset=\"utf-8\">\n"
                         "<meta name=\"viewport\" content=\"width=device-width,initial-scale=1\">\n"
                         "<link rel=\"icon\" href=\"data:,\">\n");
    write_element(out, "title", title);
    string_buffer_printf(out, "<style>\n%s</style>\n</head>\n<body>\n", style_sheet);
    write_element(out, "h1", title);
}

static void write_heading(string_buffer *out, int level, const char *text) {
    write_element(out, level == 1 ? "h2" : "h3", text);
}

static void write_paragraph(string_buffer *out, const char *text) {
    write_element(out, "p", text);
}

static void write_cell(string_buffer *out, const char *tag, bool is_numeric, table_cell cell) {
    static const char *const classes[] = {
        [EMPHASIS_NONE] = "", [EMPHASIS_BEST] = " best", [EMPHASIS_FAILURE] = " fault"};
    if (is_numeric || cell.emphasis != EMPHASIS_NONE) {
        string_buffer_printf(out, "<%s class=\"%s%s\">", tag, is_numeric ? "number" : "",
                             classes[cell.emphasis]);
    } else {
        string_buffer_printf(out, "<%s>", tag);
    }
    string_buffer_printf(out, "%s", cell.is_indented ? "&emsp;" : "");
    append_escaped(out, cell.text);
    string_buffer_printf(out, "</%s>", tag);
}

static void write_table(string_buffer *out, const report_table *table) {
    const size_t width = table->columns.count;
    if (table->collapsed_label) {
        string_buffer_printf(out, "<details>");
        write_element(out, "summary", table->collapsed_label);
    }
    string_buffer_printf(out, "<div><table>\n<thead><tr>");
    for (size_t i = 0; has_column_groups(table) && i < width; i += count_group_columns(table, i)) {
        const char *group = table->columns.items[i].group;
        string_buffer_printf(out, "<th class=\"group\" colspan=\"%zu\">",
                             count_group_columns(table, i));
        append_escaped(out, group ? group : "");
        string_buffer_printf(out, "</th>");
    }
    string_buffer_printf(out, "%s", has_column_groups(table) ? "</tr>\n<tr>" : "");
    for (size_t i = 0; i < width; i++) {
        write_cell(out, "th", table->columns.items[i].is_numeric,
                   (table_cell){table->columns.items[i].name});
    }
    string_buffer_printf(out, "</tr></thead>\n<tbody>\n");
    for (size_t first = 0; width > 0 && first < table->cells.count; first += width) {
        string_buffer_printf(out, "<tr>");
        for (size_t i = 0; i < width; i++) {
            write_cell(out, "td", table->columns.items[i].is_numeric,
                       table->cells.items[first + i]);
        }
        string_buffer_printf(out, "</tr>\n");
    }
    string_buffer_printf(out, "</tbody></table></div>%s\n",
                         table->collapsed_label ? "</details>" : "");
}

/* Inline SVG would not work: gnuplot uses the same element ids in every figure. */
static void write_image(string_buffer *out, const char *description, const string_buffer *svg) {
    static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    string_buffer_printf(out, "<img alt=\"");
    append_escaped(out, description);
    string_buffer_printf(out, "\" src=\"data:image/svg+xml;base64,");
    for (size_t offset = 0; offset < svg->length; offset += 3) {
        const size_t count = svg->length - offset < 3 ? svg->length - offset : 3;
        uint32_t bits = 0;
        for (size_t i = 0; i < 3; i++) {
            bits = bits << 8U | (i < count ? (unsigned char)svg->bytes[offset + i] : 0U);
        }
        char group[] = "====";
        for (size_t i = 0; i <= count; i++) {
            group[i] = digits[bits >> (18 - 6 * i) & 63U];
        }
        string_buffer_append(out, group, 4);
    }
    string_buffer_printf(out, "\">\n");
}

const document_format html_format = {.extensions = ".html .htm",
                                     .comment = {"<!--", " -->"},
                                     .max_series_per_table = 8,
                                     .is_interactive = true,
                                     .write_header = write_header,
                                     .write_heading = write_heading,
                                     .write_paragraph = write_paragraph,
                                     .write_table = write_table,
                                     .write_image = write_image,
                                     .footer = "</body>\n</html>\n"};
