// What C does its own way: callbacks, text, and arrays that share their corners.
#include "check.h"

WfMap *square(void) {
    const float corners[] = {0, 0, 20, 0, 20, 20, 0, 20}, radius = 0;
    const WfOutline outline = {.role = WF_ROLE_WALKABLE, .corner_count = 4};
    WfMap *map;
    FAILS(WF_INVALID, "fewer corners",
          wf_navmesh_from_outlines(&outline, 1, corners, 6, &radius, 1, &map));
    FAILS(WF_INVALID, "more corners",
          wf_navmesh_from_outlines(NULL, 0, corners, 8, &radius, 1, &map));
    FAILS(WF_INVALID, "multiple of 2",
          wf_navmesh_from_outlines(&outline, 1, corners, 7, &radius, 1, &map));
    OK(wf_navmesh_from_outlines(&outline, 1, corners, 8, &radius, 1, &map));
    return map;
}

static void an_obstacle_bends_a_path_until_it_is_removed(void) {
    WfMap *map = square();
    WfPath *path;
    WfPathInfo info;
    WfObstacleId wall;
    bool is_current;
    OK(wf_path_create(&path));
    OK(wf_map_find_path(map, POINT(6, 10), POINT(14, 10), NULL, path, &info));
    NEAR(info.length, 8);

    const float corners[] = {10, 7, 10, 13, 10.001F, 10};
    const WfFootprint shape = {
        .shape = WF_SHAPE_POLYGON, .corners = corners, .coordinate_count = 6};
    OK(wf_map_add_obstacle(map, &shape, &wall));
    OK(wf_path_is_current(path, map, &is_current));
    CHECK(!is_current);
    OK(wf_map_find_path(map, POINT(6, 10), POINT(14, 10), NULL, path, &info));
    NEAR(info.length, 10);

    OK(wf_map_remove_obstacle(map, wall));
    OK(wf_path_resume(path, map, 0, &info));
    NEAR(info.length, 8);
    OK(wf_destroy(path));
    OK(wf_destroy(map));
}

// Only level lines are clear. It also tries to edit the graph that is asking.
static bool is_level(const float *from, const float *to, void *graph) {
    FAILS(WF_BUSY, "using the map", wf_map_set_cost(graph, 0, 2));
    CHECK(from[2] == 0 && to[2] == 0);
    return from[1] == to[1];
}

static void a_callback_decides_which_waypoints_link(void) {
    WfMap *graph;
    WfSight *sight;
    WfWaypointId first, other, named;
    uint32_t added;
    OK(wf_graph_create(2, &graph));
    OK(wf_graph_add_waypoint(graph, POINT(0, 0), "gate", NULL, &first));
    OK(wf_graph_add_waypoint(graph, POINT(3, 0), NULL, NULL, &other));
    OK(wf_graph_add_waypoint(graph, POINT(0, 3), NULL, NULL, &other));
    FAILS(WF_INVALID, "UTF-8", wf_graph_add_waypoint(graph, POINT(1, 1), "\xff", NULL, &other));
    OK(wf_graph_named(graph, "gate", &named));
    CHECK(named == first);
    OK(wf_sight_create(is_level, graph, &sight));
    OK(wf_graph_link_within(graph, 10, sight, WF_AUTO, 0, &added));
    CHECK(added == 1);
    OK(wf_destroy(sight));
    OK(wf_destroy(graph));
}

static void an_empty_bake_explains_itself(void) {
    const float vertices[] = {0, 0, 0, 20, 0, 0, 0, 0, 20};
    const uint32_t facing_down[] = {0, 1, 2};
    const WfBody body = wf_body_default();
    WfLevel *level;
    WfBaker *baker;
    WfMap *map;
    WfPieceId piece;
    char warnings[1024];
    size_t count;
    OK(wf_level_create(&level));
    OK(wf_level_add_mesh(level, vertices, 9, facing_down, 3, NULL, 0));
    FAILS(WF_INVALID, "down", wf_level_bake(level, NULL, &map));
    OK(wf_baker_create(&body, 1, NULL, &baker));
    OK(wf_baker_add(baker, level, &piece));
    OK(wf_baker_bake(baker, NULL, &map));
    OK(wf_baker_warnings(baker, warnings, sizeof warnings, &count));
    CHECK(count == strlen(warnings) + 1 && strstr(warnings, "down"));
    OK(wf_destroy(map));
    OK(wf_destroy(baker));
    OK(wf_destroy(level));
}

static void a_short_buffer_leaves_the_answer_in_the_path(void) {
    WfMap *grid;
    WfPath *path;
    WfPathInfo info;
    WfCell cells[9];
    float points[18];
    size_t count;
    const WfCell from = {0, 0}, to = {8, 0};
    OK(wf_grid_create(9, 1, WF_MOVES_FOUR, NULL, 0, &grid));
    OK(wf_path_create(&path));
    FAILS(WF_SHORT_BUFFER, "9", wf_grid_find_cells(grid, from, to, NULL, path, cells, 8, &info));
    OK(wf_path_cells(path, cells, info.point_count, &count));
    CHECK(count == 9 && cells[8].x == 8);
    FAILS(WF_SHORT_BUFFER, "18",
          wf_map_find_points(grid, POINT(8, 0), POINT(0, 0), NULL, path, points, 17, &info));
    OK(wf_map_find_points(grid, POINT(8, 0), POINT(0, 0), NULL, path, points, 18, &info));
    CHECK(info.cost == 8 && points[2] == 7);
    OK(wf_destroy(path));
    OK(wf_destroy(grid));
}

static void one_bad_request_holds_up_no_other(void) {
    WfMap *map = square();
    WfPath *paths[3] = {NULL};
    WfPathOutcome outcomes[3];
    size_t count;
    const float starts[] = {1, 1, 99, 99, 1, 1}, goals[] = {4, 5, 1, 1, 2, 2};
    OK(wf_path_create(&paths[0]));
    OK(wf_path_create(&paths[1]));
    FAILS(WF_INVALID, "as many",
          wf_map_find_paths(map, starts, 6, goals, 4, NULL, paths, 3, outcomes, 3, &count));
    OK(wf_map_find_paths(map, starts, 6, goals, 6, NULL, paths, 3, outcomes, 3, &count));
    CHECK(count == 3 && outcomes[0].result == WF_OK);
    CHECK(outcomes[1].result == WF_OFF_MAP && outcomes[2].result == WF_INVALID);
    NEAR(outcomes[0].info.length, 5);
    OK(wf_destroy(paths[0]));
    OK(wf_destroy(paths[1]));
    OK(wf_destroy(map));
}

void test_worlds(void) {
    an_obstacle_bends_a_path_until_it_is_removed();
    a_callback_decides_which_waypoints_link();
    an_empty_bake_explains_itself();
    a_short_buffer_leaves_the_answer_in_the_path();
    one_bad_request_holds_up_no_other();
}
