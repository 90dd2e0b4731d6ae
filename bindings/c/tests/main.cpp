#include "check.h"

#include <atomic>
#include <thread>
#include <wayfare.hpp>

using namespace wayfare;

static const float from[] = {0, 0}, to[] = {29, 0};

static Owned<WfMap> corridor() { return get(wf_grid_create, 30U, 1U, WF_MOVES_FOUR, nullptr, 0U); }

static void errors_throw_and_owners_clean_up() {
    try {
        const auto grid = corridor();
        CHECK(wf_object_count() == 1);
        get(wf_grid_kind, grid, WfCell{30, 0});
        CHECK(false);
    } catch (const Error &error) {
        CHECK(error.code == WF_OFF_MAP && strstr(error.what(), "[30, 0]"));
    }
    CHECK(wf_object_count() == 0);
}

static void vectors_grow_and_shrink() {
    const auto grid = corridor();
    auto path = get(wf_path_create);
    std::vector<WfCell> cells;
    for (const int last : {3, 29, 5}) {
        get(wf_grid_find_path, grid, WfCell{0, 0}, WfCell{last, 0}, nullptr, path);
        fill(cells, wf_path_cells, path);
        CHECK(cells.size() == static_cast<size_t>(last) + 1 && cells.back().x == last);
    }
    const auto bytes = list(wf_map_save, grid, nullptr);
    CHECK(get(wf_map_info, get(wf_map_load, bytes.data(), bytes.size())).width == 30);
}

// Readers share one map, while another thread edits it and at last destroys it.
static void threads_get_a_whole_answer_or_an_error() {
    auto grid = corridor();
    std::atomic<int> answers{0};
    const auto read = [&answers, map = static_cast<const WfMap *>(grid)] {
        auto path = get(wf_path_create);
        WfPathInfo info;
        for (WfResult result = WF_OK; result != WF_STALE; std::this_thread::yield()) {
            result = wf_map_find_path(map, from, to, nullptr, path, &info);
            CHECK(result == WF_OK ? info.cost == 29 || info.cost == 58
                                  : result == WF_BUSY || result == WF_STALE);
            answers += result == WF_OK;
        }
    };
    std::thread readers[] = {std::thread(read), std::thread(read)};
    for (int edits = 0; edits < 100 || answers < 100; std::this_thread::yield()) {
        edits += wf_map_set_cost(grid, 0, edits % 2 ? 1 : 2) == WF_OK;
    }
    grid = corridor();
    for (auto &reader : readers) {
        reader.join();
    }
}

int main() try {
    errors_throw_and_owners_clean_up();
    vectors_grow_and_shrink();
    threads_get_a_whole_answer_or_an_error();
    CHECK(wf_object_count() == 0);
} catch (const std::exception &error) {
    fprintf(stderr, "%s\n", error.what());
    return 1;
}
