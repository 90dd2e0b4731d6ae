// Paths and crowds equal Rust's, bit for bit.
#include "check.h"

static FILE *open_file(const char *folder, const char *name, const char *extension) {
    char path[4096];
    snprintf(path, sizeof path, "%s/%s.%s", folder, name, extension);
    FILE *file = fopen(path, "rb");
    CHECK(file != NULL);
    return file;
}

static uint64_t next_number(FILE *file) {
    char line[32];
    return fgets(line, sizeof line, file) ? strtoull(line, NULL, 10) : UINT64_MAX;
}

static WfMap *load(const char *folder, const char *name) {
    static uint8_t bytes[1 << 18], again[1 << 18];
    FILE *file = open_file(folder, name, "wayfare");
    size_t size = fread(bytes, 1, sizeof bytes, file), size_again;
    fclose(file);
    WfMap *map;
    FAILS(WF_UNREADABLE, "cut short", wf_map_load(bytes, size - 1, &map));
    CHECK(map == NULL);
    OK(wf_map_load(bytes, size, &map));
    OK(wf_map_save(map, NULL, again, sizeof again, &size_again));
    CHECK(size == size_again && memcmp(bytes, again, size) == 0);
    return map;
}

static uint64_t walk(const WfMap *map, uint32_t dimensions, const float *goal) {
    WfCrowd *crowd;
    OK(wf_crowd_create(dimensions, &crowd));
    for (uint8_t row = 0; row < 8; row++) {
        WfAgentSettings settings = wf_agent_settings_default();
        settings.radius = 0.4F;
        settings.priority = row;
        float start[3] = {2, 0, 0};
        start[dimensions - 1] = 2 + (float)row;
        WfAgentId agent;
        OK(wf_crowd_add_agent(crowd, start, &settings, &agent));
        OK(wf_agent_set_destination(crowd, agent, goal));
    }
    for (int step = 0; step < 100; step++) {
        OK(wf_crowd_step(crowd, map, NULL, 0.0625F));
    }
    uint64_t hash;
    OK(wf_crowd_hash(crowd, &hash));
    OK(wf_destroy(crowd));
    return hash;
}

static void compare(const char *folder, const char *name, WfPath *path) {
    WfMap *map = load(folder, name);
    WfMapInfo about;
    OK(wf_map_info(map, &about));
    // Of exactly the right size, so that reading a float too many shows as a memory error.
    float *from = calloc(about.dimensions, sizeof *from),
          *to = calloc(about.dimensions, sizeof *to);
    from[0] = 2, from[about.dimensions - 1] = 3;
    to[0] = 17, to[about.dimensions - 1] = 12;

    FILE *expected = open_file(folder, name, "txt");
    CHECK(walk(map, about.dimensions, to) == next_number(expected));
    WfPathInfo info;
    OK(wf_map_find_path(map, from, to, NULL, path, &info));
    uint64_t cost;
    memcpy(&cost, &info.cost, sizeof cost);
    CHECK(info.status == WF_PATH_STATUS_COMPLETE && cost == next_number(expected));

    size_t count = (size_t)info.point_count * about.dimensions;
    uint32_t *bits = calloc(count, sizeof *bits);
    OK(wf_path_points(path, (void *)bits, count, &count));
    for (size_t i = 0; i < count; i++) {
        CHECK(bits[i] == next_number(expected));
    }
    CHECK(next_number(expected) == UINT64_MAX);
    fclose(expected);
    free(bits), free(from), free(to);
    OK(wf_destroy(map));
}

void test_reference(const char *folder) {
    const char *names[] = {"grid", "navmesh2", "navmesh3", "graph2", "graph3"};
    WfPath *path;
    OK(wf_path_create(&path));
    for (size_t i = 0; i < sizeof names / sizeof *names; i++) {
        compare(folder, names[i], path);
    }
    OK(wf_destroy(path));
}
