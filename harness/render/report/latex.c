/* A whole document for pdflatex, xelatex or lualatex, with booktabs tables. */
#include "base/utf8.h"
#include "render/report/document.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

/* Characters of \small text in a line of the page, and between two columns. */
enum { LINE_CHARACTERS = 150, GAP_CHARACTERS = 3 };

/* Lines of a table on one page, and characters between break points in a word. */
enum { PAGE_LINES = 32, MAX_UNBROKEN_CHARACTERS = 12 };

/* pdflatex stops at a character that it has no glyph for, so \character shows its code instead. */
static const char preamble[] =
    "\\documentclass{article}\n"
    "\\usepackage[a4paper,landscape,margin=15mm]{geometry}\n"
    "\\usepackage{iftex,array,booktabs}\n"
    "\\ifPDFTeX\n"
    "  \\usepackage[T1]{fontenc}\n"
    "  \\IfFileExists{lmodern.sty}{\\usepackage{lmodern}}{}\n"
    "  \\DeclareRobustCommand\\character[2]{\\ifcsname u8:\\detokenize{#2}\\endcsname#2\\else"
    "[U+#1]\\fi}\n"
    "\\else\n"
    "  \\DeclareRobustCommand\\character[2]{#2}\n"
    "\\fi\n"
    "\\setlength\\parindent{0pt}\n"

    "\\raggedright\n"
    "\\begin{document}\n";

static const char *find_latex_command(uint32_t code) {
    static const struct {
        uint32_t code;
        const char *command;
    } commands[] = {{'\\', "\\textbackslash{}"},
                    {'~', "\\textasciitilde{}"},
                    {'^', "\\textasciicircum{}"},
                    {'<', "\\textless{}"},
                    {'>', "\\textgreater{}"},
                    {'|', "\\textbar{}"},
                    {'"', "\\textquotedbl{}"},
                    {'\'', "\\textquotesingle{}"},
                    {'`', "\\textasciigrave{}"},
                    {'[', "{[}"},
                    {'*', "{*}"},
                    {0xB5, "\\textmu{}"},
                    {0xD7, "$\\times$"},
                    {0x207B, "$^-$"},
                    {0x2070, "$^0$"},
                    {0xB9, "$^1$"},
                    {0xB2, "$^2$"},
                    {0xB3, "$^3$"},
                    {0x2074, "$^4$"},
                    {0x2075, "$^5$"},
                    {0x2076, "$^6$"},
                    {0x2077, "$^7$"},
                    {0x2078, "$^8$"},
                    {0x2079, "$^9$"}};
    for (size_t i = 0; i < COUNT_OF(commands); i++) {
        if (commands[i].code == code) {
            return commands[i].command;
        }
    }
    return NULL;
}

/* With `is_breakable`, a long word may be broken across lines. */
static void append_escaped(string_buffer *out, const char *text, bool is_breakable) {
    for (size_t run_length = 0; *text;) {
        const char *start = text;
        const uint32_t code = decode_utf8_character(&text);
        const char *command = find_latex_command(code);
        if (command) {
            string_buffer_printf(out, "%s", command);
        } else if (code >= 0x80) {
            string_buffer_printf(out, "\\character{%04X}{%.*s}", code, (int)(text - start), start);
        } else {
            const bool is_ligature = (code == '-' || code == ',') && *text == *start;
            string_buffer_printf(out, "%s%c%s", strchr("#$%&_{}", *start) ? "\\" : "", *start,
                                 is_ligature ? "{}" : "");
        }
        run_length = code == ' ' ? 0 : run_length + 1;
        if (is_breakable && *text &&
            (run_length >= MAX_UNBROKEN_CHARACTERS || (run_length > 4 && strchr("._/", *start)))) {
            string_buffer_printf(out, "\\allowbreak{}");
            run_length = 0;
        }
    }
}

static void write_header(string_buffer *out, const char *title) {
    string_buffer_printf(out, "%s{\\LARGE ", preamble);
    append_escaped(out, title, false);
    string_buffer_printf(out, "\\par}\n");
}

static void write_heading(string_buffer *out, int level, const char *text) {
    string_buffer_printf(out, "\n\\%ssection*{", level > 1 ? "sub" : "");
    append_escaped(out, text, false);
    string_buffer_printf(out, "}\n");
}

static void write_paragraph(string_buffer *out, const char *text) {
    string_buffer_printf(out, "\n");
    append_escaped(out, text, false);
    string_buffer_printf(out, "\n");
}

/* The maximum column width, in characters, at which the table fits the page. */
static double compute_max_column_width(const double *widths, size_t count) {
    int max_width = LINE_CHARACTERS;
    for (; max_width > MAX_UNBROKEN_CHARACTERS; max_width--) {
        double total = 0;
        for (size_t i = 0; i < count; i++) {
            total += fmin(widths[i], max_width) + GAP_CHARACTERS;
        }
        if (total <= LINE_CHARACTERS) {
            break;
        }
    }
    return max_width;
}

static void write_cell(string_buffer *out, table_cell cell, bool is_wrapped, bool is_last) {
    string_buffer_printf(out, "%s%s", cell.is_indented ? "\\quad " : "",
                         cell.emphasis == EMPHASIS_BEST      ? "\\textbf{"
                         : cell.emphasis == EMPHASIS_FAILURE ? "\\emph{"
                                                             : "");
    append_escaped(out, cell.text, is_wrapped);
    string_buffer_printf(out, "%s%s", cell.emphasis == EMPHASIS_NONE ? "" : "}",
                         is_last ? " \\\\\n" : " & ");
}

static void write_column_groups(string_buffer *out, const report_table *table) {
    string_buffer rules = {0};
    for (size_t i = 0; i < table->columns.count; i += count_group_columns(table, i)) {
        const char *group = table->columns.items[i].group;
        const size_t span = count_group_columns(table, i);
        string_buffer_printf(out, "%s", i > 0 ? " & " : "");
        if (group) {
            string_buffer_printf(out, "\\multicolumn{%zu}{c}{", span);
            append_escaped(out, group, false);
            string_buffer_printf(out, "}");
            string_buffer_printf(&rules, "\\cmidrule(lr){%zu-%zu}", i + 1, i + span);
        }
    }
    string_buffer_printf(out, " \\\\\n%s\n", rules.bytes);
    string_buffer_free(&rules);
}

static void begin_tabular(string_buffer *out, const report_table *table, const double *widths,
                          double max_width) {
    const size_t count = table->columns.count;
    string_buffer_printf(out, "\n\\medskip{\\small\n\\begin{tabular}{");
    for (size_t i = 0; i < count; i++) {
        const bool is_numeric = table->columns.items[i].is_numeric;
        if (widths[i] > max_width) {
            string_buffer_printf(out, ">{\\ragged%s\\arraybackslash}p{%.3f\\linewidth}",
                                 is_numeric ? "left" : "right", max_width / LINE_CHARACTERS);
        } else {
            string_buffer_printf(out, "%c", is_numeric ? 'r' : 'l');
        }
    }
    string_buffer_printf(out, "}\n\\toprule\n");
    if (has_column_groups(table)) {
        write_column_groups(out, table);
    }
    for (size_t i = 0; i < count; i++) {
        write_cell(out, (table_cell){table->columns.items[i].name}, widths[i] > max_width,
                   i + 1 == count);
    }
    string_buffer_printf(out, "\\midrule\n");
}

/* A long table becomes one tabular for each page. Unlike a longtable, those line up after a single
 * run of LaTeX, and can be pasted into a paper of two columns. */
static void write_table(string_buffer *out, const report_table *table) {
    const size_t count = table->columns.count;
    double *widths = allocate_zeroed(count, sizeof *widths);
    for (size_t i = 0; i < count; i++) {
        widths[i] = (double)count_utf8_characters(table->columns.items[i].name);
        for (size_t offset = i; offset < table->cells.count; offset += count) {
            widths[i] =
                fmax(widths[i], (double)count_utf8_characters(table->cells.items[offset].text));
        }
    }
    const double max_width = compute_max_column_width(widths, count);
    for (size_t first = 0; first < table->cells.count;) {
        begin_tabular(out, table, widths, max_width);
        for (size_t lines = 0; lines < PAGE_LINES && first < table->cells.count; first += count) {
            double max_length = 1;
            for (size_t i = 0; i < count; i++) {
                const table_cell cell = table->cells.items[first + i];
                max_length = fmax(max_length, (double)count_utf8_characters(cell.text));
                write_cell(out, cell, widths[i] > max_width, i + 1 == count);
            }
            lines += max_length > max_width ? (size_t)(1.2 * max_length / max_width) + 1 : 1;
        }
        string_buffer_printf(out, "\\bottomrule\n\\end{tabular}}\n");
    }
    free(widths);
}

const document_format latex_format = {.extensions = ".tex",
                                      .comment = {"%", ""},
                                      .max_series_per_table = 5,
                                      .max_row_characters = 120,
                                      .write_header = write_header,
                                      .write_heading = write_heading,
                                      .write_paragraph = write_paragraph,
                                      .write_table = write_table,
                                      .footer = "\n\\end{document}\n"};
