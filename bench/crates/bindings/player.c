// The C player: what src/player.rs does, through the shared library.
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>
#include <wayfare.h>

enum { ROOM = 1 << 20, BATCH = 20 };
static const float RADIUS = 0.4F;

typedef struct {
    void *bytes;
    size_t size;
} File;

static File saved, ends, source;
static WfMap *map;
static WfMapInfo about;
static WfPath *paths[BATCH];
static WfCrowd *crowd;
static size_t trips;
static float points[ROOM];
static WfCell cells[ROOM];

static void check(WfResult result) {
    if (result != WF_OK) {
        fprintf(stderr, "%s\n", wf_last_error());
        exit(1);
    }
}

static void read_file(const char *name, File *read) {
    FILE *file = fopen(name, "rb");
    if (!file || fseek(file, 0, SEEK_END) != 0) {
        perror(name);
        exit(1);
    }
    free(read->bytes);
    const size_t size = (size_t)ftell(file);
    read->bytes = malloc(size + 1);
    read->size = fseek(file, 0, SEEK_SET) == 0 ? fread(read->bytes, 1, size, file) : 0;
    fclose(file);
}

static const float *start_of(size_t trip) {
    return (const float *)ends.bytes + 2 * trip * about.dimensions;
}

static const float *goal_of(size_t trip) { return start_of(trip) + about.dimensions; }

static double open_files(size_t trip) {
    read_file("saved", &saved);
    read_file("ends", &ends);
    read_file("source", &source);
    check(wf_destroy(map));
    check(wf_destroy(crowd));
    check(wf_map_load(saved.bytes, saved.size, &map));
    check(wf_map_info(map, &about));
    check(wf_crowd_create(about.dimensions, &crowd));
    trips = ends.size / sizeof(float[2]) / about.dimensions;
    WfAgentSettings settings = wf_agent_settings_default();
    settings.radius = RADIUS;
    for (; trip < trips; trip++) {
        WfAgentId agent;
        check(wf_crowd_add_agent(crowd, start_of(trip), &settings, &agent));
        check(wf_agent_set_destination(crowd, agent, goal_of(trip)));
    }
    return 0;
}

static WfCell cell_of(const float *end) { return (WfCell){(int32_t)end[0], (int32_t)end[1]}; }

static double path_on(const WfMap *on, size_t trip) {
    WfPathInfo info;
    const float *from = start_of(trip), *to = goal_of(trip);
    if (about.map_type == WF_MAP_TYPE_GRID) {
        check(wf_grid_find_cells(on, cell_of(from), cell_of(to), NULL, *paths, cells, ROOM, &info));
        const WfCell middle = cells[info.point_count / 2];
        return info.cost + middle.x;
    }
    check(wf_map_find_points(on, from, to, NULL, *paths, points, ROOM, &info));
    return info.cost + points[(size_t)info.point_count / 2 * about.dimensions];
}

static double path(size_t trip) { return path_on(map, trip); }

static void build_navmesh(const float *corners, size_t count, WfMap **built) {
    if (about.dimensions == 2) {
        WfOutline *outlines = malloc(count / 8 * sizeof *outlines);
        for (size_t at = 0; at < count / 8; at++) {
            outlines[at] = (WfOutline){at ? WF_ROLE_OBSTACLE : WF_ROLE_WALKABLE, 4, 0};
        }
        check(wf_navmesh_from_outlines(outlines, count / 8, corners, count, &RADIUS, 1, built));
        free(outlines);
        return;
    }
    uint32_t *indices = malloc(count / 3 * sizeof *indices);
    for (uint32_t at = 0; at < count / 3; at++) {
        indices[at] = at;
    }
    WfLevel *level;
    check(wf_level_create(&level));
    check(wf_level_add_mesh(level, corners, count, indices, count / 3, NULL, 0));
    check(wf_level_bake(level, NULL, built));
    check(wf_destroy(level));
    free(indices);
}

static double build(size_t trip) {
    WfMap *built;
    const size_t count = source.size / sizeof(float);
    if (about.map_type == WF_MAP_TYPE_GRID) {
        const uint32_t side = about.width;
        check(wf_grid_create(side, side, WF_MOVES_EIGHT, source.bytes, source.size, &built));
    } else if (about.map_type == WF_MAP_TYPE_NAVMESH) {
        build_navmesh(source.bytes, count, &built);
    } else {
        WfWaypointId waypoint;
        uint32_t links;
        check(wf_graph_create(2, &built));
        for (size_t at = 0; at < count; at += 2) {
            check(wf_graph_add_waypoint(built, (float *)source.bytes + at, NULL, NULL, &waypoint));
        }
        check(wf_graph_link_within(built, 6, NULL, WF_AUTO, 0, &links));
    }
    const double sum = path_on(built, trip);
    check(wf_destroy(built));
    return sum;
}

static double load(size_t trip) {
    WfMap *loaded;
    check(wf_map_load(saved.bytes, saved.size, &loaded));
    check(wf_destroy(loaded));
    return (double)trip;
}

static double save(size_t size) {
    check(wf_map_save(map, NULL, NULL, 0, &size));
    uint8_t *bytes = malloc(size);
    check(wf_map_save(map, NULL, bytes, size, &size));
    free(bytes);
    return (double)size;
}

static double draw(size_t count) {
    check(wf_map_lines(map, NULL, NULL, 0, &count));
    WfLine *lines = malloc(count * sizeof *lines);
    check(wf_map_lines(map, NULL, lines, count, &count));
    free(lines);
    return 0;
}

static double batch(size_t count) {
    float starts[3 * BATCH], goals[3 * BATCH];
    const size_t size = about.dimensions * sizeof(float), length = count * about.dimensions;
    for (size_t at = 0; at < count; at++) {
        memcpy(starts + at * about.dimensions, start_of(at % trips), size);
        memcpy(goals + at * about.dimensions, goal_of(at % trips), size);
    }
    WfPathOutcome found[BATCH];
    check(wf_map_find_paths(map, starts, length, goals, length, NULL, paths, count, found, BATCH,
                            &count));
    double sum = 0;
    for (size_t at = 0; at < count; at++) {
        sum += found[at].info.cost;
    }
    return sum;
}

static double ray(size_t trip) {
    WfHit hit;
    if (about.map_type != WF_MAP_TYPE_NAVMESH) {
        return NAN;
    }
    check(wf_navmesh_raycast(map, start_of(trip), goal_of(trip), NULL, &hit));
    return hit.distance;
}

static double edit(size_t trip) {
    uint64_t id;
    if (about.map_type == WF_MAP_TYPE_GRAPH) {
        check(wf_graph_add_waypoint(map, start_of(trip), NULL, NULL, &id));
        check(wf_graph_remove_waypoint(map, id));
        return 0;
    }
    WfFootprint pillar = {.shape = WF_SHAPE_CIRCLE, .radius = RADIUS, .height = 2};
    memcpy(pillar.position, start_of(trip), about.dimensions * sizeof(float));
    check(wf_map_add_obstacle(map, &pillar, &id));
    check(wf_map_remove_obstacle(map, id));
    return 0;
}

static double index_map(size_t trip) {
    check(wf_map_precompute(map));
    check(wf_map_set_index(map, NULL));
    return (double)trip;
}

static double step(size_t count) {
    check(wf_crowd_step(crowd, map, NULL, 1.0F / 64));
    check(wf_crowd_positions(crowd, points, ROOM, &count));
    return points[trips / 2 * about.dimensions];
}

static double now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + (double)time.tv_nsec * 1e-9;
}

static const struct {
    const char *name;
    double (*work)(size_t);
} JOBS[] = {{"open", open_files}, {"build", build}, {"load", load}, {"save", save},
            {"path", path},       {"batch", batch}, {"ray", ray},   {"edit", edit},
            {"index", index_map}, {"draw", draw},   {"step", step}};

static void answer(double (*work)(size_t), size_t count) {
    double start = now(), sum = work == batch ? batch(count) : 0;
    for (size_t done = 0, trip = 0; work != batch && done < count; done++) {
        sum += work(trip);
        trip = trip + 1 == trips ? 0 : trip + 1;
    }
    int64_t bits;
    memcpy(&bits, &sum, sizeof bits);
    printf("%e %" PRId64 "\n", (now() - start) / (double)count, bits);
    fflush(stdout);
}

int main(int argc, char **argv) {
    if (argc != 2 || chdir(argv[1]) != 0) {
        return 2;
    }
    check(wf_set_threads(1));
    for (size_t at = 0; at < BATCH; at++) {
        check(wf_path_create(&paths[at]));
    }
    for (char line[64]; fgets(line, sizeof line, stdin);) {
        const size_t length = strcspn(line, " ");
        for (size_t job = 0; job < sizeof JOBS / sizeof *JOBS; job++) {
            if (strncmp(line, JOBS[job].name, length) == 0) {
                answer(JOBS[job].work, strtoul(line + length, NULL, 10));
            }
        }
    }
}
