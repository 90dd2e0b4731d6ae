//! Who is walking: one struct for every kind of map.

use crate::{
    error::{Result, WfResult},
    objects::{Object, Shared, create, read_optional},
    pointers::{Choice, WF_AUTO, WfOptional, choice, given, optional, slice},
    sight::WfSight,
};
use std::{mem::MaybeUninit, ptr::null};
use wayfare::{
    Filter,
    grid::{Algorithm, GridQuery},
    navmesh::NavQuery,
};

/// One type of unit's own prices for kinds of terrain and link.
pub struct WfFilter(Filter);

impl Object for WfFilter {
    const NAME: &'static str = "filter";
}

impl WfFilter {
    pub fn or_none(filter: Option<&Self>) -> &Filter {
        static NONE: Filter = Filter::new();
        filter.map_or(&NONE, |filter| &filter.0)
    }
}

/// What a unit pays on one kind of terrain or link.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct WfPrice {
    /// The kind.
    pub kind: u8,
    /// From 0.001 to 1,000,000 for each unit of length. Infinity forbids the kind.
    pub cost: f32,
}

/// Makes a filter. Kinds that it does not name cost what the map says.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wf_filter_create(
    prices: *const WfPrice,
    price_count: usize,
    filter: *mut *mut WfFilter,
) -> WfResult {
    let with = |filter: Filter, &WfPrice { kind, cost }| match cost {
        f32::INFINITY => Ok(filter.forbid(kind)),
        _ => filter.with_cost(kind, cost),
    };
    create(filter, || {
        Ok(WfFilter(slice(prices, price_count, "prices")?.iter().try_fold(Filter::new(), with)?))
    })
}

/// How to search a grid.
#[repr(C)]
#[derive(Clone, Copy)]
#[expect(dead_code, reason = "C makes the values")]
pub enum WfAlgorithm {
    /// The fastest exact algorithm for the grid and the unit.
    Fastest,
    /// Textbook A*.
    AStar,
    /// Textbook Dijkstra.
    Dijkstra,
    /// A path that costs at most the query's `bound` times the cheapest.
    Bounded,
}

// SAFETY: the enum is numbered from 0.
unsafe impl Choice for WfAlgorithm {
    const LAST: u32 = Self::Bounded as u32;
}

/// Who is walking, and how to search. Each kind of map ignores what is meant for the others.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct WfQuery {
    /// The unit's own prices, or null for the map's.
    pub filter: *const WfFilter,
    /// On a graph, the walls among which positions join it. With null, it knows of none.
    pub sight: *const WfSight,
    /// The most steps that one call may search for. The default, 0, sets no limit.
    pub budget: u32,
    /// On a navmesh, the index of the agent's size. The default is 0.
    pub size: u32,
    /// On a navmesh, how far off it a goal may lie and still count as reached. A start may lie four
    /// times as far. By default it follows from the agent's size.
    pub snap: WfOptional,
    /// On a 3D navmesh, how far above or below the surface a path may pass. The default is 0.1.
    pub height_tolerance: f32,
    /// On a grid, how many cells wide the unit is. The default is 1.
    pub width: u32,
    /// On a grid, how many cells smoothed paths and sights keep from walls. The default is 0.
    pub clearance: f32,
    /// On a grid, how to search. The default is the fastest exact way.
    pub algorithm: MaybeUninit<WfAlgorithm>,
    /// The factor of the bounded algorithm. The default is 1.5.
    pub bound: f32,
}

// SAFETY: its handles are only numbers.
unsafe impl Sync for WfQuery {}

/// The cheapest path for the first size of agent, at the map's own prices.
#[unsafe(no_mangle)]
pub extern "C" fn wf_query_default() -> WfQuery {
    let mesh = NavQuery::default();
    WfQuery {
        filter: null(),
        sight: null(),
        budget: 0,
        size: mesh.size as u32,
        snap: mesh.snap.unwrap_or(WF_AUTO),
        height_tolerance: mesh.height_tolerance,
        width: GridQuery::default().width,
        clearance: 0.0,
        algorithm: MaybeUninit::new(WfAlgorithm::Fastest),
        bound: 1.5,
    }
}

/// A checked query, which holds its filter for the length of a call.
pub struct Query {
    pub given: WfQuery,
    algorithm: WfAlgorithm,
    filter: Option<Shared<WfFilter>>,
}

impl Query {
    #[inline(always)]
    pub unsafe fn read(query: *const WfQuery) -> Result<Self> {
        let given = optional(query, "query")?.unwrap_or_else(|| wf_query_default());
        Ok(Self {
            given,
            algorithm: choice(given.algorithm, "algorithm")?,
            filter: read_optional(given.filter)?,
        })
    }

    pub fn filter(&self) -> &Filter {
        WfFilter::or_none(self.filter.as_deref())
    }

    #[inline]
    pub fn on_grid(&self) -> GridQuery<'_> {
        let algorithm = match self.algorithm {
            WfAlgorithm::Fastest => Algorithm::Fastest,
            WfAlgorithm::AStar => Algorithm::AStar,
            WfAlgorithm::Dijkstra => Algorithm::Dijkstra,
            WfAlgorithm::Bounded => Algorithm::Bounded(self.given.bound),
        };
        GridQuery { algorithm, ..self.given.on_grid(self.filter()) }
    }

    #[inline]
    pub fn on_navmesh(&self) -> NavQuery<'_> {
        self.given.on_navmesh(self.filter())
    }
}

impl WfQuery {
    #[inline]
    pub fn on_grid<'a>(&self, filter: &'a Filter) -> GridQuery<'a> {
        GridQuery { filter, width: self.width, ..GridQuery::default() }
    }

    #[inline]
    pub fn on_navmesh<'a>(&self, filter: &'a Filter) -> NavQuery<'a> {
        let Self { size, snap, height_tolerance, .. } = *self;
        NavQuery { filter, size: size as usize, snap: given(snap), height_tolerance }
    }
}
