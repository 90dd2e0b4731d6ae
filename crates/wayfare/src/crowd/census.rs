//! The sizes and speeds in a crowd, which set its cells and the length of its ticks.

use super::{agent::Agent, neighbours::Sizes};

/// Bodies this many times as wide as the mean are kept apart, if they are few.
const WIDE: f64 = 2.5;
const FEW: usize = 16;

/// What follows from the settings of those who avoid each other.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Census {
    pub(super) sizes: Sizes,
    pub(super) top_speed: f64,
    /// The most radii that anyone walks in a second.
    pub(super) briskest: f64,
}

impl Census {
    pub(super) fn take(agents: &[Agent]) -> Self {
        let present = || agents.iter().filter(|agent| agent.is_alive() && agent.settings.avoids);
        let (mut census, mut total, mut count) = (Self::default(), 0.0, 0.0);
        for agent in present() {
            census.top_speed = census.top_speed.max(agent.speed());
            census.briskest = census.briskest.max(agent.speed() / agent.scale());
            census.sizes.widest_common = census.sizes.widest_common.max(agent.settings.radius);
            (total, count) = (total + agent.scale(), count + 1.0);
        }
        census.sizes.are_points = census.sizes.widest_common == 0.0;
        let mean = if count > 0.0 { total / count } else { 1.0 };
        let wide = (mean * WIDE) as f32;
        let radii = || present().map(|agent| agent.settings.radius);
        if census.sizes.widest_common > wide
            && radii().filter(|&radius| radius > wide).count() <= FEW
        {
            census.sizes.widest_common =
                radii().filter(|&radius| radius <= wide).fold(0.0, f32::max);
        }
        census.sizes.cell = (mean * 5.0).max(1e-3);
        census
    }
}
