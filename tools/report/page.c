#include "report/page.h"

enum {
    PAGE_WIDTH = 1000,
    AXIS_WIDTH = 70,
    MARGIN = 10,
    MAP_HEIGHT = 320,
    LIVE_HEIGHT = 110,
    BAND_HEIGHT = 34,
    TICKS = 4
};

static const char page_style[] =
    "body{font:15px/1.45 system-ui,sans-serif;color:#1d2430;background:#fff;max-width:1000px;margin:24px "
    "auto;padding:0 16px}"
    "h1{font-size:22px;margin:0;overflow-wrap:anywhere}h2{font-size:16px;margin:20px 0 4px}p{margin:4px 0}"
    "svg{width:100%;display:block}text{font-size:12px;fill:#5b6575}line{stroke:#dfe3ea}"
    "svg rect{stroke:#fff;stroke-width:.5}svg rect:hover{stroke:#1d2430;stroke-width:1.5}"
    ".k0{fill:#e8913a;background:#e8913a}.k1{fill:#3f74c9;background:#3f74c9}.k2{fill:#2fa37a;background:#2fa37a}"
    ".k3{fill:#9aa3b2;background:#9aa3b2}.k0,.k1{fill-opacity:.72}.step{fill:#d5dae3}.fused{fill:#5b6575}"
    ".live{fill:#b9cdee}.peak{fill:#d1495b}.bound{stroke:#d1495b;stroke-dasharray:5 4}"
    ".region line{stroke:#1d2430}.region "
    "text{fill:#1d2430;font-weight:600;paint-order:stroke;stroke:#fff;stroke-width:3}"
    ".key span{display:inline-block;width:11px;height:11px;margin:0 5px 0 14px}.key{font-size:13px;color:#5b6575}"
    "table{border-collapse:collapse;width:100%}td,th{padding:1px 12px 1px 0;text-align:right;white-space:nowrap}"
    "td:first-child,th:first-child{text-align:left}td:last-child{width:100%}td div{height:12px;min-width:1px}";

static const char *const kind_names[MAP_KIND_COUNT] = {"input or output", "whole tensor", "ring or pool of rows",
                                                       "scratch"};

static const char *as_html(const char *untrusted) {
    buffer text = {0};
    for (const char *at = printable(untrusted); *at; at++) {
        if (*at == '<' || *at == '>' || *at == '&' || *at == '"' || *at == '\'')
            append_text(&text, "&#%d;", *at);
        else
            append(&text, at, 1);
    }
    return text_of(&text);
}

/* A chart has time across, and bytes up to the head's size. */
typedef struct chart {
    buffer *page;
    const memory_map *map;
    double height;
} chart;

static double x_of(const chart *drawn, uint32_t time) {
    return AXIS_WIDTH + (double)(PAGE_WIDTH - AXIS_WIDTH) * time / drawn->map->slot_count;
}

static double y_of(const chart *drawn, uint32_t bytes) {
    return MARGIN + drawn->height * (1 - (double)bytes / (drawn->map->head_bytes ? drawn->map->head_bytes : 1));
}

static void open_chart(const chart *drawn, const char *label, int below, uint32_t ticks) {
    append_text(drawn->page, "<svg role=\"img\" aria-label=\"%s\" viewBox=\"0 0 %d %.0f\">\n", label, PAGE_WIDTH,
                drawn->height + MARGIN + below);
    for (uint32_t tick = 0; tick <= ticks; tick++) {
        uint32_t bytes = drawn->map->head_bytes / ticks * tick;
        double y = y_of(drawn, bytes);
        append_text(drawn->page,
                    "<line x1=\"%d\" x2=\"%d\" y1=\"%.1f\" y2=\"%.1f\"/><text x=\"%d\" y=\"%.1f\" "
                    "text-anchor=\"end\">%s</text>\n",
                    AXIS_WIDTH, PAGE_WIDTH, y, y, AXIS_WIDTH - 8, y + 4, with_commas(bytes));
    }
}

static void draw_box(const chart *drawn, const char *style, uint32_t first, uint32_t end, double top, double bottom,
                     const char *html) {
    append_text(drawn->page,
                "<rect class=\"%s\" x=\"%.2f\" y=\"%.2f\" width=\"%.2f\" height=\"%.2f\"><title>%s</title></rect>\n",
                style, x_of(drawn, first), top, x_of(drawn, end) - x_of(drawn, first),
                bottom - top < 1.5 ? 1.5 : bottom - top, html);
}

static void draw_steps(const chart *drawn) {
    double top = y_of(drawn, 0) + 6;
    for (uint32_t time = 1; time + 1 < drawn->map->slot_count; time++) {
        const map_slot *slot = &drawn->map->slots[time];
        uint32_t length = slot->group_end - slot->group_first;
        draw_box(drawn, "step", time, time + 1, top, top + 12, slot->title);
        if (length > 1 && time == slot->group_first)
            draw_box(drawn, "fused", time, slot->group_end, top + 15, top + 20,
                     format_text("%u steps that advance together", length));
    }
    append_text(drawn->page, "<text x=\"%d\" y=\"%.0f\" text-anchor=\"end\">steps</text>\n", AXIS_WIDTH - 8, top + 12);
}

static void draw_regions(const chart *drawn) {
    for (size_t i = 0; i < COUNT_OF(drawn->map->regions); i++) {
        const map_region *region = &drawn->map->regions[i];
        if (!region->name || !region->bytes) continue;
        double y = y_of(drawn, region->offset + region->bytes);
        append_text(drawn->page,
                    "<g class=\"region\"><line x1=\"%d\" x2=\"%d\" y1=\"%.1f\" y2=\"%.1f\"/>"
                    "<text x=\"%d\" y=\"%.1f\" text-anchor=\"end\">%s: %s bytes</text></g>\n",
                    AXIS_WIDTH, PAGE_WIDTH, y, y, PAGE_WIDTH - 4, y + 13, region->name, with_commas(region->bytes));
    }
}

static void draw_map(buffer *page, const memory_map *map) {
    chart drawn = {page, map, MAP_HEIGHT};
    append_text(page, "<h2>Memory map</h2>\n<p class=\"key\">Time across, address up; a dark bar joins fused steps.");
    for (int kind = 0; kind < MAP_KIND_COUNT; kind++)
        append_text(page, "<span class=\"k%d\"></span>%s", kind, kind_names[kind]);
    append_text(page, "</p>\n");
    open_chart(&drawn, "Memory map", BAND_HEIGHT, TICKS);
    for (const map_block *block = map->blocks; block < map->blocks + map->block_count; block++)
        draw_box(&drawn, format_text("k%d", block->kind), block->first, block->end,
                 y_of(&drawn, block->offset + block->bytes), y_of(&drawn, block->offset),
                 format_text("%s\n%s bytes at %s: %s", as_html(block->name), with_commas(block->bytes),
                             with_commas(block->offset), block->detail));
    draw_regions(&drawn);
    draw_steps(&drawn);
    append_text(page, "</svg>\n");
}

static void draw_live_bytes(buffer *page, const memory_map *map) {
    chart drawn = {page, map, LIVE_HEIGHT};
    append_text(page,
                "<h2>Live bytes</h2>\n<p class=\"key\">The dashed line is the bound of %s bytes, which no packing of "
                "these buffers "
                "can beat. The head takes %s.</p>\n",
                with_commas(map->bound_bytes), with_commas(map->head_bytes));
    open_chart(&drawn, "Live bytes", MARGIN, 2);
    for (uint32_t time = 0; time < map->slot_count; time++) {
        const map_slot *slot = &map->slots[time];
        draw_box(&drawn, slot->group_first == map->slots[map->peak_time].group_first ? "peak" : "live", time, time + 1,
                 y_of(&drawn, slot->live_bytes), y_of(&drawn, 0),
                 format_text("%s\n%s bytes live", slot->title, with_commas(slot->live_bytes)));
    }
    double bound = y_of(&drawn, map->bound_bytes);
    append_text(page, "<line class=\"bound\" x1=\"%d\" x2=\"%d\" y1=\"%.1f\" y2=\"%.1f\"/>\n</svg>\n", AXIS_WIDTH,
                PAGE_WIDTH, bound, bound);
}

static void list_savings(buffer *page, const memory_map *map) {
    size_t largest = 1;
    for (uint32_t i = 0; i < map->saving_count; i++)
        if (map->savings[i].arena_bytes > largest) largest = map->savings[i].arena_bytes;
    append_text(page, "<h2>What each pass saved</h2>\n<table><tr><th>After<th>Arena<th>Saved<th>\n");
    for (uint32_t i = 0; i < map->saving_count; i++) {
        size_t bytes = map->savings[i].arena_bytes, before = i ? map->savings[i - 1].arena_bytes : bytes;
        append_text(page, "<tr><td>%s<td>%s<td>%s%s<td><div class=\"k1\" style=\"width:%.1f%%\"></div>\n",
                    map->savings[i].pass, with_commas(bytes), bytes > before ? "&minus;" : "",
                    i ? with_commas(bytes > before ? bytes - before : before - bytes) : "",
                    100.0 * (double)bytes / (double)largest);
    }
    append_text(page, "</table>\n");
}

buffer map_page(const char *model_name, const char *headline, const memory_map *map) {
    buffer page = {0};
    append_text(&page,
                "<!DOCTYPE html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n<meta name=\"viewport\" "
                "content=\"width=device-width\">\n"
                "<title>%s: memory plan</title>\n<style>%s</style>\n<h1>%s</h1>\n<p>%s</p>\n<p>Peak: %s bytes live, at "
                "%s</p>\n",
                as_html(model_name), page_style, as_html(model_name), as_html(headline),
                with_commas(map->slots[map->peak_time].live_bytes), peak_text(map));
    draw_map(&page, map);
    draw_live_bytes(&page, map);
    list_savings(&page, map);
    append_text(&page, "</html>\n");
    return page;
}
