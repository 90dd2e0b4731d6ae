// The C player: what src/player.rs does, through the shared library.
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <wayfare.h>

enum { STEPS = 10, ROOM = 1 << 16, FILE_ROOM = 1 << 27 };

static WfMap *map;
static WfPath *path;
static WfCrowd *crowd;
static float (*ends)[2][2];
static float points[ROOM][2];
static WfCell cells[ROOM];

static void check(WfResult result) {
    if (result != WF_OK) {
        fprintf(stderr, "%s\n", wf_last_error());
        exit(1);
    }
}

static void *read_file(const char *name, size_t *size) {
    FILE *file = fopen(name, "rb");
    void *bytes = malloc(FILE_ROOM);
    if (!file || !bytes) {
        perror(name);
        exit(1);
    }
    *size = fread(bytes, 1, FILE_ROOM, file);
    fclose(file);
    return bytes;
}

static WfCell cell_of(const float *end) { return (WfCell){(int32_t)end[0], (int32_t)end[1]}; }

static double find_cells(size_t index) {
    WfPathInfo info;
    check(wf_grid_find_cells(map, cell_of(ends[index][0]), cell_of(ends[index][1]), NULL, path,
                             cells, ROOM, &info));
    const WfCell middle = cells[info.point_count / 2];
    return info.cost + middle.x;
}

static double find_points(size_t index) {
    WfPathInfo info;
    check(
        wf_map_find_points(map, ends[index][0], ends[index][1], NULL, path, *points, ROOM, &info));
    return info.cost + points[info.point_count / 2][0];
}

static double step(size_t index) {
    (void)index;
    size_t count;
    check(wf_crowd_step(crowd, map, NULL, 1.0F / 64));
    check(wf_crowd_positions(crowd, *points, ROOM, &count));
    return points[count / 4][0];
}

static double now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + (double)time.tv_nsec * 1e-9;
}

static void serve(size_t count, double (*work)(size_t)) {
    while (getchar() != EOF) {
        double start = now(), sum = 0;
        for (size_t index = 0; index < count; index++) {
            sum += work(index);
        }
        int64_t bits;
        memcpy(&bits, &sum, sizeof bits);
        printf("%e %" PRId64 "\n", (now() - start) / (double)count, bits);
        fflush(stdout);
    }
}

int main(int argc, char **argv) {
    if (argc != 4) {
        return 2;
    }
    size_t size;
    check(wf_set_threads(1));
    void *saved = read_file(argv[2], &size);
    check(wf_map_load(saved, size, &map));
    free(saved);
    ends = read_file(argv[3], &size);
    const size_t count = size / sizeof *ends;
    if (strcmp(argv[1], "crowd") != 0) {
        check(wf_path_create(&path));
        serve(count, strcmp(argv[1], "cells") == 0 ? find_cells : find_points);
        return 0;
    }
    check(wf_crowd_create(2, &crowd));
    for (size_t index = 0; index < count; index++) {
        WfAgentId agent;
        check(wf_crowd_add_agent(crowd, ends[index][0], NULL, &agent));
        check(wf_agent_set_destination(crowd, agent, ends[index][1]));
    }
    serve(STEPS, step);
}
