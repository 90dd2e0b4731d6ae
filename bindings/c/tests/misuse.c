// Each mistake gives an error that names it, and changes nothing.
#include "check.h"

static const WfFootprint disc = {.shape = WF_SHAPE_CIRCLE, .position = {5, 5}, .radius = 1};

static void handles(void) {
    WfMap *gone = square(), *heir;
    WfPath *path;
    OK(wf_destroy(gone));
    // It takes the same slot.
    heir = square();
    OK(wf_path_create(&path));
    FAILS(WF_STALE, "no such map", wf_map_set_cost(gone, 0, 2));
    FAILS(WF_STALE, "no such object", wf_destroy(gone));
    FAILS(WF_STALE, "no such map", wf_map_set_cost((WfMap *)&path, 0, 2));
    FAILS(WF_INVALID, "map is null", wf_map_set_cost(NULL, 0, 2));
    FAILS(WF_WRONG_TYPE, "map", wf_map_set_cost((WfMap *)path, 0, 2));
    FAILS(WF_WRONG_TYPE, "a grid", wf_grid_set_kind(heir, (WfCell){0, 0}, WF_WALL));
    float cost;
    OK(wf_map_cost(heir, 0, &cost));
    CHECK(cost == 1);
    OK(wf_destroy(NULL));
    OK(wf_destroy(path));
    OK(wf_destroy(heir));
}

static void ids(WfMap *map) {
    WfObstacleId gone, heir;
    WfAreaId area;
    OK(wf_map_add_area(map, &disc, 1, &area));
    OK(wf_map_add_obstacle(map, &disc, &gone));
    FAILS(WF_WRONG_TYPE, "an obstacle", wf_map_remove_obstacle(map, area));
    OK(wf_map_remove_obstacle(map, gone));
    OK(wf_map_add_obstacle(map, &disc, &heir));
    FAILS(WF_STALE, "obstacle", wf_map_remove_obstacle(map, gone));
    FAILS(WF_STALE, "obstacle", wf_map_remove_obstacle(map, 0));
    OK(wf_map_remove_obstacle(map, heir));
    OK(wf_map_remove_area(map, area));
}

static void nulls(WfMap *map, WfPath *path) {
    WfPathInfo info;
    WfObstacleId obstacle;
    WfMap *grid;
    size_t count;
    FAILS(WF_INVALID, "from is null", wf_map_find_path(map, NULL, POINT(1, 1), NULL, path, &info));
    FAILS(WF_INVALID, "info is null",
          wf_map_find_path(map, POINT(1, 1), POINT(1, 1), NULL, path, NULL));
    FAILS(WF_INVALID, "footprint is null", wf_map_add_obstacle(map, NULL, &obstacle));
    FAILS(WF_INVALID, "obstacle is null", wf_map_add_obstacle(map, &disc, NULL));
    FAILS(WF_INVALID, "kinds is null", wf_grid_create(2, 2, WF_MOVES_FOUR, NULL, 4, &grid));
    FAILS(WF_INVALID, "is null", wf_path_create(NULL));
    FAILS(WF_INVALID, "buffer is null", wf_map_obstacles(map, NULL, 1, &count));
    FAILS(WF_INVALID, "count is null", wf_map_obstacles(map, &obstacle, 1, NULL));
    OK(wf_map_obstacles(map, NULL, 0, &count));
    CHECK(count == 0);
}

static void numbers(WfMap *map, WfPath *path) {
    WfPathInfo info;
    WfHit hit;
    WfMap *made;
    WfFilter *filter;
    uint64_t id;
    FAILS(WF_INVALID, "to [NaN",
          wf_map_find_path(map, POINT(1, 1), POINT(NAN, 1), NULL, path, &info));
    FAILS(WF_OFF_MAP, "", wf_map_find_path(map, POINT(99, 99), POINT(1, 1), NULL, path, &info));
    FAILS(WF_INVALID, "finite", wf_navmesh_nearest(map, POINT(1, INFINITY), NULL, &hit));
    FAILS(WF_INVALID, "reach", wf_navmesh_nearest_wall(map, POINT(1, 1), NAN, NULL, &hit));
    FAILS(WF_INVALID, "NaN", wf_map_set_cost(map, 0, NAN));
    FAILS(WF_INVALID, "NaN", wf_filter_create(&(WfPrice){1, NAN}, 1, &filter));
    FAILS(WF_INVALID, "moves is 7", wf_grid_create(2, 2, (WfMoves)7, NULL, 0, &made));
    FAILS(WF_INVALID, "dimensions", wf_graph_create(4, &made));
    FAILS(WF_INVALID, "cannot have", wf_filter_create(&(WfPrice){1, 1}, SIZE_MAX, &filter));
    FAILS(WF_INVALID, "shape", wf_map_add_obstacle(map, &(WfFootprint){.shape = (WfShape)-1}, &id));
    FAILS(WF_INVALID, "", wf_map_add_obstacle(map, &(WfFootprint){.radius = NAN}, &id));

    WfQuery query = wf_query_default();
    query.snap = NAN;
    FAILS(WF_INVALID, "snap", wf_map_find_path(map, POINT(1, 1), POINT(2, 2), &query, path, &info));
    WfLink link = wf_link_default();
    link.cost = NAN;
    FAILS(WF_INVALID, "cost", wf_navmesh_add_link(map, &link, &id));
}

static void buffers(WfMap *map, WfPath *path) {
    WfPathInfo info;
    size_t count;
    float points[4] = {-1, -1, -1, -1};
    OK(wf_map_find_path(map, POINT(1, 1), POINT(2, 2), NULL, path, &info));
    FAILS(WF_SHORT_BUFFER, "there are 4", wf_path_points(path, points, 3, &count));
    CHECK(count == 4 && points[3] == -1);
    FAILS(WF_SHORT_BUFFER, "there are 4", wf_path_points(path, points, 0, &count));
    FAILS(WF_WRONG_TYPE, "on a grid", wf_path_cells(path, NULL, 0, &count));
    // A search that fails leaves no old answer behind.
    FAILS(WF_INVALID, "null", wf_map_find_path(NULL, POINT(1, 1), POINT(2, 2), NULL, path, &info));
    FAILS(WF_INVALID, "no answer", wf_path_points(path, points, 4, &count));
    FAILS(WF_INVALID, "no answer", wf_path_resume(path, map, 0, &info));
}

static void crowds(WfMap *map) {
    WfCrowd *crowd;
    WfAgentId agent;
    size_t count;
    float positions[6] = {-1, -1, -1, -1, -1, -1};
    WfAgentSettings settings = wf_agent_settings_default();
    settings.speed = NAN;
    OK(wf_crowd_create(3, &crowd));
    FAILS(WF_INVALID, "speed", wf_crowd_add_agent(crowd, POINT(1, 1), &settings, &agent));
    OK(wf_crowd_add_agent(crowd, POINT(1, 2, 3), NULL, &agent));
    OK(wf_crowd_add_agent(crowd, POINT(4, 5, 6), NULL, &agent));
    FAILS(WF_SHORT_BUFFER, "there are 6", wf_crowd_positions(crowd, positions, 5, &count));
    CHECK(positions[5] == -1);
    FAILS(WF_INVALID, "2 positions for 1", wf_crowd_set_positions(crowd, &agent, 1, positions, 6));
    FAILS(WF_WRONG_TYPE, "dimensions", wf_crowd_step(crowd, map, NULL, 0.1F));
    OK(wf_agent_remove(crowd, agent));
    FAILS(WF_STALE, "agent", wf_agent_stop(crowd, agent));
    OK(wf_destroy(crowd));
    OK(wf_crowd_create(2, &crowd));
    FAILS(WF_INVALID, "NaN", wf_crowd_step(crowd, map, NULL, NAN));
    OK(wf_destroy(crowd));
}

void test_misuse(void) {
    WfMap *map = square();
    WfPath *path;
    OK(wf_path_create(&path));
    handles();
    ids(map);
    nulls(map, path);
    numbers(map, path);
    buffers(map, path);
    crowds(map);
    OK(wf_destroy(path));
    OK(wf_destroy(map));
}
