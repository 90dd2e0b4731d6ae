//! A crowd as plain data.

use super::{
    Crowd,
    agent::{Agent, Footing},
    neighbours::Presence,
    roster::Core,
    routes::Routes,
};
use crate::{Error, Result, geometry::coordinates::is_in_range, map::Corner, sort::Sort};

fn require(holds: bool, what: &str) -> Result<()> {
    if holds { Ok(()) } else { Err(Error::invalid(format!("{what} is out of range"))) }
}

impl<const D: usize> Crowd<D> {
    pub(crate) fn to_saved(&self) -> &Core {
        &self.core
    }

    pub(crate) fn from_saved(mut core: Core) -> Result<Self> {
        let count = core.agents.len();
        core.settings.checked()?;
        require(core.presences.len() == count && core.aims.len() == count, "the number of agents")?;
        let mut indexes = core.crossings.indexes_mut().chain(core.planner.indexes_mut());
        require(indexes.all(|index| (*index as usize) < count), "an agent that waits")?;
        drop(indexes);
        let is_seated = |(handle, &index): (u32, &u32)| {
            core.agents.get(index as usize).is_some_and(|agent| agent.handle == handle)
        };
        require(
            core.seating.seats.len() == count && (0..).zip(&core.seating.seats).all(is_seated),
            "a handle",
        )?;
        require(core.planner.fits(&core.agents), "a search")?;
        let mut vacant = core.vacant.clone();
        vacant.order();
        let unused = (0..count as u32).filter(|&slot| !core.agents[slot as usize].is_alive());
        require(unused.eq(vacant), "the list of unused slots")?;
        let saved = std::mem::take(&mut core.routes);
        for (index, (agent, presence)) in core.agents.iter_mut().zip(&core.presences).enumerate() {
            let restored = check(agent, presence, count)
                .and_then(|()| move_route(agent, &saved, &mut core.routes));
            restored.map_err(|error| error.within("agent", index))?;
        }
        Ok(Self { core, ..Self::default() })
    }
}

fn check(agent: &Agent, presence: &Presence, count: usize) -> Result<()> {
    agent.settings.checked()?;
    agent.body().filter.check()?;
    let points = [agent.spot.point(), agent.point(), agent.anchor, agent.route.goal];
    let patrol = agent.extras.iter().flat_map(|extras| extras.patrol.iter().copied());
    let optional = [agent.destination, agent.moved_to, agent.goal()].into_iter().flatten();
    require(
        points.into_iter().chain(optional).chain(patrol).all(|point| is_in_range(&point)),
        "a point",
    )?;
    require(
        (presence.index as usize) < count && (agent.is_alive() || presence.is_asleep),
        "its slot",
    )?;
    let is_sized = presence.radius >= 0.0 && is_in_range(&[presence.radius]);
    require(is_sized && is_in_range(&presence.at.to_f32()), "its body")
}

/// Storing each route anew leaves nothing of the saved store to be trusted.
fn move_route(agent: &mut Agent, saved: &Routes, routes: &mut Routes) -> Result<()> {
    let (route, is_on_link) = (&mut agent.route, agent.footing == Footing::Link);
    let bends =
        saved.try_get(route.span).filter(|bends| bends.iter().all(|bend| is_in_range(&bend.point)));
    let corners: Vec<Corner> =
        bends.unwrap_or(&[]).iter().map(|&bend| saved.corner(bend)).collect();
    let fits = corners.len() == route.span.len as usize && route.next < route.span.len.max(1);
    require(fits && (route.next > 0 || !is_on_link), "its route")?;
    route.span = if corners.is_empty() { Default::default() } else { routes.insert(&corners) };
    route.bend = routes.get(route.span).get(route.next as usize).copied().unwrap_or_default();
    Ok(())
}
