//! Waypoint graphs.

use crate::{
    error::{Result, WfResult, guard, invalid},
    ids::{Id, WfLinkId, WfWaypointId, id},
    map::WfMap,
    objects::{create, read, write},
    pointers::{List, Out, WF_AUTO, WfOptional, given, point, text, value, widen},
    query::{Query, WfQuery},
    sight::{WfSight, with_sight},
};
use std::ffi::c_char;
use wayfare::waypoints::{Graph, Link, LinkPoint, Linking, Waypoint, WaypointId};

/// A waypoint as it is now.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct WfWaypoint {
    /// Its id.
    pub id: WfWaypointId,
    /// Where it is.
    pub position: [f32; 3],
    /// Whether paths and lookups use it.
    pub enabled: bool,
}

/// A way between two waypoints.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct WfGraphLink {
    /// Where it starts.
    pub from: WfWaypointId,
    /// Where it ends.
    pub to: WfWaypointId,
    /// Its whole cost; by default its length. Under a quarter of its length, it is a jump.
    pub cost: WfOptional,
    /// The price of its kind multiplies its cost, and a filter can forbid it. The default is 0.
    pub kind: u8,
    /// Whether it leads only from `from` to `to`. The default is false.
    pub one_way: bool,
    /// Whether paths and lookups use it. The default is true.
    pub enabled: bool,
}

/// A point on a link of a graph.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct WfLinkPoint {
    /// The link, or 0 if there is none.
    pub link: WfLinkId,
    /// Where the point is.
    pub position: [f32; 3],
    /// How far along the link it is, from 0 at its start to 1 at its end.
    pub share: f32,
}

impl From<&Link> for WfGraphLink {
    fn from(&Link { from, to, one_way, cost, kind, enabled }: &Link) -> Self {
        Self {
            from: from.export(),
            to: to.export(),
            cost: cost.unwrap_or(WF_AUTO),
            kind,
            one_way,
            enabled,
        }
    }
}

unsafe fn read_link(link: *const WfGraphLink) -> Result<Link> {
    let WfGraphLink { from, to, cost, kind, one_way, enabled } = value(link, "link")?;
    Ok(Link { from: id(from)?, to: id(to)?, one_way, cost: given(cost), kind, enabled })
}

fn describe<const D: usize>((id, waypoint): (WaypointId, &Waypoint<D>)) -> WfWaypoint {
    WfWaypoint { id: id.export(), position: widen(waypoint.position), enabled: waypoint.enabled }
}

/// A two-way link that costs its length, and has no ends yet.
#[unsafe(no_mangle)]
pub extern "C" fn wf_graph_link_default() -> WfGraphLink {
    (&Link::new(WaypointId::default(), WaypointId::default())).into()
}

/// Makes an empty graph in 2 or 3 dimensions. Call `wf_map_refresh` once it is built.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wf_graph_create(dimensions: u32, graph: *mut *mut WfMap) -> WfResult {
    create(graph, || Ok(in_dimensions!(dimensions, Graph::<D>::new().into())))
}

/// Adds a waypoint. Its `name` is unique, and its `tags` are one a line; either may be null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wf_graph_add_waypoint(
    graph: *mut WfMap,
    position: *const f32,
    name: *const c_char,
    tags: *const c_char,
    waypoint: *mut WfWaypointId,
) -> WfResult {
    guard(|| {
        let (out, name) = (Out::new(waypoint, "waypoint")?, text(name, "name")?.map(String::from));
        let tags = text(tags, "tags")?.unwrap_or_default().lines().map(String::from).collect();
        let added = graph!(&mut *write(graph)?, graph => {
            let position = point(position, "position")?;
            graph.add_waypoint(Waypoint { position, name, tags, enabled: true })
        });
        out.set(added?.export())
    })
}

/// Moves a waypoint. The links that cost their length follow.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wf_graph_move_waypoint(
    graph: *mut WfMap,
    waypoint: WfWaypointId,
    position: *const f32,
) -> WfResult {
    guard(|| {
        Ok(graph!(&mut *write(graph)?, graph => {
            graph.move_waypoint(id(waypoint)?, point::<D>(position, "position")?)
        })?)
    })
}

/// Switches a waypoint on or off.
#[unsafe(no_mangle)]
pub extern "C" fn wf_graph_enable_waypoint(
    graph: *mut WfMap,
    waypoint: WfWaypointId,
    enabled: bool,
) -> WfResult {
    guard(|| {
        Ok(graph!(&mut *write(graph)?, graph => graph.enable_waypoint(id(waypoint)?, enabled))?)
    })
}

/// Removes a waypoint and its links.
#[unsafe(no_mangle)]
pub extern "C" fn wf_graph_remove_waypoint(graph: *mut WfMap, waypoint: WfWaypointId) -> WfResult {
    guard(|| Ok(graph!(&mut *write(graph)?, graph => graph.remove_waypoint(id(waypoint)?))?))
}

/// Reads one waypoint.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wf_graph_waypoint(
    graph: *const WfMap,
    waypoint: WfWaypointId,
    found: *mut WfWaypoint,
) -> WfResult {
    guard(|| {
        let id = id(waypoint)?;
        Out::new(found, "found")?
            .set(graph!(&*read(graph)?, graph => describe((id, graph.waypoint(id)?))))
    })
}

/// Lists the waypoints that have a tag, or all if `tag` is null.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wf_graph_waypoints(
    graph: *const WfMap,
    tag: *const c_char,
    waypoints: *mut WfWaypoint,
    capacity: usize,
    count: *mut usize,
) -> WfResult {
    guard(|| {
        let (list, tag) = (List::new(waypoints, capacity, count)?, text(tag, "tag")?);
        let is_wanted = |tags: &[String]| tag.is_none_or(|tag| tags.iter().any(|own| own == tag));
        graph!(&*read(graph)?, graph => {
            let wanted = graph.waypoints().filter(|(_, waypoint)| is_wanted(&waypoint.tags));
            list.fill(wanted.map(describe))
        })
    })
}

/// The waypoint of this name, or 0.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wf_graph_named(
    graph: *const WfMap,
    name: *const c_char,
    waypoint: *mut WfWaypointId,
) -> WfResult {
    guard(|| {
        let name = text(name, "name")?.ok_or_else(|| invalid("name is null"))?;
        Out::new(waypoint, "waypoint")?
            .set(graph!(&*read(graph)?, graph => graph.named(name)).map_or(0, Id::export))
    })
}

/// The nearest enabled waypoint, of those in the query's sight, or 0.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wf_graph_nearest_waypoint(
    graph: *const WfMap,
    position: *const f32,
    query: *const WfQuery,
    waypoint: *mut WfWaypointId,
) -> WfResult {
    guard(|| {
        let nearest = graph!(&*read(graph)?, graph => {
            let position = point::<D>(position, "position")?;
            Query::read(query)?.on_graph(|query| graph.nearest_waypoint(position, query))?
        });
        Out::new(waypoint, "waypoint")?.set(nearest.map_or(0, Id::export))
    })
}

/// The nearest point on a link that the query's unit can walk along, of those in its sight.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wf_graph_nearest_on_link(
    graph: *const WfMap,
    position: *const f32,
    query: *const WfQuery,
    found: *mut WfLinkPoint,
) -> WfResult {
    guard(|| {
        Out::new(found, "found")?.set(graph!(&*read(graph)?, graph => {
            let position = point::<D>(position, "position")?;
            let found = Query::read(query)?.on_graph(|query| graph.nearest_on_link(position, query))?;
            found.map_or_else(WfLinkPoint::default, |LinkPoint { link, position, share }| {
                WfLinkPoint { link: link.export(), position: widen(position), share }
            })
        }))
    })
}

/// Lists the waypoints that a walker can enter, but can leave only the way it came, or not at all.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wf_graph_dead_ends(
    graph: *const WfMap,
    waypoints: *mut WfWaypointId,
    capacity: usize,
    count: *mut usize,
) -> WfResult {
    guard(|| {
        graph!(&*read(graph)?, graph => {
            List::new(waypoints, capacity, count)?.fill(graph.dead_ends().map(Id::export))
        })
    })
}

/// Adds a link between two waypoints.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wf_graph_add_link(
    graph: *mut WfMap,
    link: *const WfGraphLink,
    added: *mut WfLinkId,
) -> WfResult {
    guard(|| {
        let (out, link) = (Out::new(added, "added")?, read_link(link)?);
        out.set(graph!(&mut *write(graph)?, graph => graph.add_link(link))?.export())
    })
}

/// Gives a link other ends or rules.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wf_graph_set_link(
    graph: *mut WfMap,
    link: WfLinkId,
    changed: *const WfGraphLink,
) -> WfResult {
    guard(|| {
        Ok(graph!(&mut *write(graph)?, graph => graph.set_link(id(link)?, read_link(changed)?))?)
    })
}

/// Reads one link.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wf_graph_link(
    graph: *const WfMap,
    link: WfLinkId,
    found: *mut WfGraphLink,
) -> WfResult {
    guard(|| {
        Out::new(found, "found")?
            .set(graph!(&*read(graph)?, graph => graph.link(id(link)?)?.into()))
    })
}

/// Links each pair of waypoints within `max_distance` that `sight` finds clear; null finds all
/// clear. A link is left out if others give a way at most `prune` times as long; with `WF_AUTO`
/// none is. Gives the number of new links.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wf_graph_link_within(
    graph: *mut WfMap,
    max_distance: f32,
    sight: *const WfSight,
    prune: WfOptional,
    kind: u8,
    added: *mut u32,
) -> WfResult {
    guard(|| {
        let (out, linking) = (Out::new(added, "added")?, Linking { prune: given(prune), kind });
        let added = graph!(&mut *write(graph)?, graph => with_sight::<D, _>(sight, |sight| {
            let is_clear = |from, to| sight.is_none_or(|sight| sight.is_clear(from, to));
            Ok(graph.link_within(max_distance, &is_clear, linking)?)
        }));
        out.set(added? as u32)
    })
}
