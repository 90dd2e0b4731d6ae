#include <iostream>
#include <wayfare.hpp>

int main() try {
    using namespace wayfare;
    const float floor[] = {40, 1, 40}, wall[] = {2, 6, 20}, goal[] = {15, 0.5, 0};
    auto level = get(wf_level_create);
    check(wf_level_add_box(level, floor, nullptr, 0));
    check(wf_level_add_box(level, wall, nullptr, WF_NOT_WALKABLE));
    const auto navmesh = get(wf_level_bake, level, nullptr);

    auto crowd = get(wf_crowd_create, 3U);
    WfAgentSettings runner = wf_agent_settings_default();
    runner.speed = 6;
    for (const float z : {-2.0F, 0.0F, 2.0F}) {
        const float start[] = {-15, 0.5, z};
        check(
            wf_agent_set_destination(crowd, get(wf_crowd_add_agent, crowd, start, &runner), goal));
    }

    std::vector<float> positions;
    for (int frame = 0; frame < 600; frame++) {
        check(wf_crowd_step(crowd, navmesh, nullptr, 1.0F / 60));
        fill(positions, wf_crowd_positions, crowd);
        for (const WfAgentEvent &event : list(wf_crowd_events, crowd)) {
            if (event.kind == WF_EVENT_KIND_ARRIVED) {
                std::cout << "arrived on frame " << frame << '\n';
            }
        }
    }
} catch (const std::exception &error) {
    std::cerr << error.what() << '\n';
    return 1;
}
