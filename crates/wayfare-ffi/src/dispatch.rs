//! Writes a call once for several kinds of map. In its body, `D` is the number of dimensions.

use crate::error::Failure;

/// Runs `$body` for whichever variant `$value` is, with the number after each variant as `D`.
macro_rules! dispatch {
    (
        $value:expr, $type:ident { $($variant:ident $d:literal),* },
        $inner:pat => $body:expr $(, else $other:expr)?
    ) => {
        match $value {
            $($type::$variant($inner) => {
                #[allow(dead_code, reason = "not every body needs it")]
                const D: usize = $d;
                $body
            })*
            $(_ => return Err(crate::dispatch::wrong_map($other)),)?
        }
    };
}

macro_rules! any_map {
    ($map:expr, $inner:pat => $body:expr) => {
        dispatch!($map, WfMap { Grid 2, NavMesh2 2, NavMesh3 3, Graph2 2, Graph3 3 }, $inner => $body)
    };
}

macro_rules! grid {
    ($map:expr) => {
        dispatch!($map, WfMap { Grid 2 }, grid => grid, else "a grid")
    };
}

macro_rules! navmesh {
    ($map:expr, $inner:pat => $body:expr) => {
        dispatch!($map, WfMap { NavMesh2 2, NavMesh3 3 }, $inner => $body, else "a navmesh")
    };
}

macro_rules! navmesh3 {
    ($map:expr) => {
        dispatch!($map, WfMap { NavMesh3 3 }, mesh => mesh, else "a 3D navmesh")
    };
}

macro_rules! graph {
    ($map:expr, $inner:pat => $body:expr) => {
        dispatch!($map, WfMap { Graph2 2, Graph3 3 }, $inner => $body, else "a waypoint graph")
    };
}

macro_rules! grid_or_navmesh {
    ($map:expr, $inner:pat => $body:expr) => {
        dispatch!(
            $map, WfMap { Grid 2, NavMesh2 2, NavMesh3 3 }, $inner => $body,
            else "a grid or a navmesh"
        )
    };
}

macro_rules! navmesh_or_graph {
    ($map:expr, $inner:pat => $body:expr) => {
        dispatch!(
            $map, WfMap { NavMesh2 2, NavMesh3 3, Graph2 2, Graph3 3 }, $inner => $body,
            else "a navmesh or a waypoint graph"
        )
    };
}

macro_rules! any_crowd {
    ($crowd:expr, $inner:pat => $body:expr) => {
        dispatch!($crowd, WfCrowd { Flat 2, Spatial 3 }, $inner => $body)
    };
}

/// Runs `$body` with `D` as a number of dimensions that the caller gave.
macro_rules! in_dimensions {
    ($dimensions:expr, $body:expr) => {
        match $dimensions {
            2 => {
                const D: usize = 2;
                $body
            }
            3 => {
                const D: usize = 3;
                $body
            }
            other => {
                return Err(crate::error::invalid(format!("dimensions is {other}, not 2 or 3")))
            }
        }
    };
}

#[cold]
pub fn wrong_map(wanted: &str) -> Failure {
    Failure::new(crate::error::WfResult::WfWrongType, format!("this call needs {wanted}"))
}
