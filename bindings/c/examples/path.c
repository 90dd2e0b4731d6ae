#include <stdio.h>
#include <wayfare.h>

int main(void) {
    WfMap *grid = NULL;
    WfPath *path = NULL;
    WfObstacleId crate;
    WfPathInfo info;
    WfFootprint box = {.shape = WF_SHAPE_BOX, .position = {20, 20}, .size = {4, 30}};
    float from[2] = {5, 20}, to[2] = {35, 20}, points[2 * 100];
    size_t count = 0;

    bool failed = wf_grid_create(40, 40, WF_MOVES_EIGHT, NULL, 0, &grid) ||
                  wf_map_add_obstacle(grid, &box, &crate) || wf_path_create(&path) ||
                  wf_map_find_path(grid, from, to, NULL, path, &info) ||
                  wf_path_smooth(path, grid, NULL, &info) ||
                  wf_path_points(path, points, sizeof points / sizeof *points, &count);
    if (failed) {
        fprintf(stderr, "%s\n", wf_last_error());
    }
    for (size_t i = 0; !failed && i < count; i += 2) {
        printf("%g, %g\n", points[i], points[i + 1]);
    }
    wf_destroy(path);
    wf_destroy(grid);
    return failed;
}
