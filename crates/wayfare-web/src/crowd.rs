//! Agents and crowds.

use wasm_bindgen::prelude::*;
use wayfare::Filter;
use wayfare::crowd::{AgentId, AgentSettings, AgentView, Crossing, Crowd, CrowdSettings, Event};
use wayfare::save::Map as Any;
use wayfare_web_values::{Error, Fields, IntoJs, Points, Result, list, object, read, word};

use crate::kinds::{has, left_out};
use crate::map::{Native, is_3d, on};
use crate::walls::with_sight;

macro_rules! on_crowd {
    ($crowd:expr, $name:pat => $body:expr) => {
        on!($crowd, Crowd2 | Crowd3, $name => $body)
    };
}

/// Exports methods that hand an agent, and perhaps a point, to the crowd's method of a like name.
macro_rules! orders {
    ($($export:ident => $method:ident($($point:ident)?),)*) => {
        #[wasm_bindgen]
        impl Native {$(
            pub fn $export(&self, id: &JsValue $(, $point: &JsValue)?) -> Result<()> {
                let id = read(id, "agent")?;
                Ok(on_crowd!(&mut *self.any.edit()?, crowd => {
                    crowd.$method(id $(, read::<[f32; _]>($point, stringify!($point))?)?)
                })?)
            }
        )*}
    };
}

orders! {
    remove_agent => remove(),
    stop => stop(),
    resume => resume(),
    clear => clear(),
    finish_link => finish_link(),
    set_destination => set_destination(destination),
    set_position => set_position(position),
    set_heading => set_heading(direction),
    warp => warp(position),
}

/// `old` with the settings that are given.
fn changed(old: AgentSettings, new: &Fields) -> Result<AgentSettings> {
    Ok(AgentSettings {
        radius: new.or("radius", old.radius)?,
        height: new.or("height", old.height)?,
        speed: new.or("speed", old.speed)?,
        acceleration: new.maybe("acceleration")?.or(old.acceleration),
        turning_rate: new.or("turningRate", old.turning_rate)?,
        stopping_distance: new.or("stoppingDistance", old.stopping_distance)?,
        brakes: new.or("brakes", old.brakes)?,
        priority: new.or("priority", old.priority)?,
        when_idle: new.or("whenIdle", old.when_idle)?,
        avoids: new.or("avoids", old.avoids)?,
        crosses_links: new.or("crossesLinks", old.crosses_links)?,
    })
}

fn set_filter<const D: usize>(
    crowd: &mut Crowd<D>,
    id: AgentId,
    filter: Option<Filter>,
) -> Result<AgentId> {
    filter.map_or(Ok(()), |filter| crowd.set_filter(id, &filter))?;
    Ok(id)
}

fn view<const D: usize>(agent: AgentView<D>) -> JsValue {
    let crossing = |Crossing { link, tag, from, to }: Crossing<D>| {
        object! { "link": link, "tag": tag, "from": from, "to": to }
    };
    object! {
        "id": agent.id, "position": agent.position, "velocity": agent.velocity,
        "heading": agent.heading, "state": word(agent.state.name()), "destination": agent.destination,
        "remaining": agent.remaining, "crossing": agent.crossing.map(crossing),
    }
}

/// Runs the same code on a crowd and any map in its dimensions. A graph comes with its walls.
macro_rules! walking {
    ($self:ident, $crowd:ident, $map:ident => $body:expr) => {
        walking!(@ $self, $crowd, $map => $body;
            Crowd2 Grid, Crowd2 NavMesh2, Crowd3 NavMesh3; Crowd2 Graph2, Crowd3 Graph3)
    };
    (
        @ $self:ident, $crowd:ident, $map:ident => $body:expr;
        $($on_ground:ident $ground:ident),*; $($on_graph:ident $graph:ident),*
    ) => {
        match (&mut *$self.any.edit()?, &*$map.any.get()?) {
            $((Any::$on_ground($crowd), Any::$ground(ground)) if has!($ground) => {
                let $map = &**ground;
                Ok($body?)
            })*
            $((Any::$on_graph($crowd), Any::$graph(graph)) if has!($graph) => {
                with_sight($map.walls.as_ref(), |sight| {
                    Ok(match (sight.map(|sight| graph.with_sight(sight)).as_ref(), &**graph) {
                        (Some($map), _) => $body,
                        (None, $map) => $body,
                    }?)
                })
            })*
            _ => Err(Error::invalid("the map", "in as many dimensions as the crowd")),
        }
    };
}

#[wasm_bindgen]
impl Native {
    pub fn new_crowd(dimensions: &JsValue, settings: &JsValue) -> Result<Native> {
        let (given, usual): (Fields, _) = (read(settings, "settings")?, CrowdSettings::default());
        let settings = CrowdSettings {
            planning_budget: given.get("planningBudget")?,
            stuck_after: given.or("stuckAfter", usual.stuck_after)?,
            link_spacing: given.or("linkSpacing", usual.link_spacing)?,
        };
        let mut any = match is_3d(dimensions)? {
            true if has!(Crowd3) => Any::Crowd3(Box::default()),
            false if has!(Crowd2) => Any::Crowd2(Box::default()),
            _ => return Err(left_out()),
        };
        on_crowd!(&mut any, crowd => crowd.set_settings(&settings))?;
        Ok(any.into())
    }

    pub fn add_agent(&self, position: &JsValue, settings: &JsValue) -> Result<JsValue> {
        let given: Fields = read(settings, "settings")?;
        let (settings, filter) = (changed(AgentSettings::default(), &given)?, given.get("filter")?);
        Ok(on_crowd!(&mut *self.any.edit()?, crowd => {
            let id = crowd.add(read::<[f32; _]>(position, "position")?, &settings)?;
            set_filter(crowd, id, filter)?.into_js()
        }))
    }

    pub fn add_body(
        &self,
        position: &JsValue,
        radius: &JsValue,
        height: &JsValue,
    ) -> Result<JsValue> {
        let (radius, height) = (read(radius, "radius")?, read(height, "height")?);
        Ok(on_crowd!(&mut *self.any.edit()?, crowd => {
            crowd.add_obstacle(read::<[f32; _]>(position, "position")?, radius, height)?.into_js()
        }))
    }

    pub fn configure(&self, id: &JsValue, settings: &JsValue) -> Result<()> {
        let (id, given): (_, Fields) = (read(id, "agent")?, read(settings, "settings")?);
        let filter = given.get("filter")?;
        on_crowd!(&mut *self.any.edit()?, crowd => {
            crowd.set_agent_settings(id, &changed(crowd.agent_settings(id)?, &given)?)?;
            set_filter(crowd, id, filter).map(drop)
        })
    }

    pub fn patrol(&self, id: &JsValue, points: &JsValue) -> Result<()> {
        let id = read(id, "agent")?;
        Ok(
            on_crowd!(&mut *self.any.edit()?, crowd => crowd.patrol(id, &read::<Points<f32, _>>(points, "points")?.0))?,
        )
    }

    pub fn step(&self, map: &Native, seconds: &JsValue) -> Result<()> {
        let seconds = read(seconds, "seconds")?;
        walking!(self, crowd, map => crowd.step(map, seconds))
    }

    pub fn surround(
        &self,
        map: &Native,
        agents: &JsValue,
        target: &JsValue,
        distance: &JsValue,
    ) -> Result<()> {
        let (agents, distance): (Vec<_>, _) =
            (read(agents, "agents")?, read(distance, "distance")?);
        walking!(self, crowd, map => {
            crowd.surround(map, &agents, read::<[f32; _]>(target, "target")?, distance)
        })
    }

    pub fn agent_count(&self) -> Result<usize> {
        Ok(on_crowd!(&*self.any.get()?, crowd => crowd.len()))
    }

    pub fn agent(&self, id: &JsValue) -> Result<JsValue> {
        let id = read(id, "agent")?;
        Ok(on_crowd!(&*self.any.get()?, crowd => view(crowd.agent(id)?)))
    }

    pub fn route(&self, id: &JsValue) -> Result<Vec<f32>> {
        let id = read(id, "agent")?;
        Ok(on_crowd!(&*self.any.get()?, crowd => crowd.route(id)?.flatten().collect()))
    }

    pub fn agent_ids(&self) -> Result<JsValue> {
        Ok(on_crowd!(&*self.any.get()?, crowd => list(crowd.agents().map(|agent| agent.id))))
    }

    pub fn states(&self) -> Result<JsValue> {
        Ok(
            on_crowd!(&*self.any.get()?, crowd => list(crowd.agents().map(|agent| word(agent.state.name())))),
        )
    }

    pub fn positions(&self) -> Result<Vec<f32>> {
        Ok(on_crowd!(&*self.any.get()?, crowd => crowd.positions().flatten().collect()))
    }

    pub fn velocities(&self) -> Result<Vec<f32>> {
        Ok(
            on_crowd!(&*self.any.get()?, crowd => crowd.agents().flat_map(|agent| agent.velocity).collect()),
        )
    }

    pub fn headings(&self) -> Result<Vec<f32>> {
        Ok(
            on_crowd!(&*self.any.get()?, crowd => crowd.agents().flat_map(|agent| agent.heading).collect()),
        )
    }

    pub fn events(&self) -> Result<JsValue> {
        let describe =
            |event: &Event| object! { "agent": event.agent, "type": word(event.kind.name()) };
        Ok(list(on_crowd!(&*self.any.get()?, crowd => crowd.events()).iter().map(describe)))
    }

    pub fn hash(&self) -> Result<u64> {
        Ok(on_crowd!(&*self.any.get()?, crowd => crowd.hash()))
    }
}
