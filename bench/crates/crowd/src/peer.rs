//! dtCrowd with its demo's default behaviour, at the demo's medium quality of avoidance.

use crate::{
    run::{Herd, STEP},
    world::{Point, RADIUS, SPEED, World},
};
use detour::Detour;
use recastnavigation_sys as sys;
use std::{collections::BTreeMap, ptr::null_mut};

pub struct DtCrowd {
    crowd: *mut sys::dtCrowd,
    /// It owns the mesh that the crowd walks on.
    _detour: Detour,
}

fn spatial([x, y]: Point) -> [f32; 3] {
    [x, 0.0, y]
}

/// The same polygons as Wayfare walks on.
fn detour_for(world: &World) -> Detour {
    let (mut vertices, mut numbers) = (Vec::new(), BTreeMap::new());
    let mut number = |vertex: Point| {
        *numbers.entry(vertex.map(f32::to_bits)).or_insert_with(|| {
            vertices.push(vertex);
            vertices.len() as u32 - 1
        })
    };
    let mut triangles = Vec::new();
    for polygon in world.mesh.surface().polygons() {
        let outline: Vec<u32> = polygon.vertices().map(&mut number).collect();
        triangles.extend(outline[1..].windows(2).map(|side| vec![outline[0], side[0], side[1]]));
    }
    Detour::flat(&vertices, &triangles)
}

impl DtCrowd {
    pub fn new(world: &World) -> Self {
        let detour = detour_for(world);
        let flags = sys::UpdateFlags_DT_CROWD_ANTICIPATE_TURNS
            | sys::UpdateFlags_DT_CROWD_OPTIMIZE_VIS
            | sys::UpdateFlags_DT_CROWD_OPTIMIZE_TOPO
            | sys::UpdateFlags_DT_CROWD_OBSTACLE_AVOIDANCE;
        let agent = sys::dtCrowdAgentParams {
            radius: RADIUS,
            height: 2.0,
            maxAcceleration: 8.0,
            maxSpeed: SPEED,
            collisionQueryRange: 12.0 * RADIUS,
            pathOptimizationRange: 30.0 * RADIUS,
            separationWeight: 2.0,
            updateFlags: flags as u8,
            obstacleAvoidanceType: 0,
            queryFilterType: 0,
            userData: null_mut(),
        };
        // SAFETY: the mesh outlives the crowd, which copies the parameters and the points.
        unsafe {
            let crowd = &mut *sys::dtAllocCrowd();
            assert!(crowd.init(world.agents as i32, RADIUS, detour.mesh()));
            let medium = sys::dtObstacleAvoidanceParams {
                velBias: 0.5,
                adaptiveDivs: 5,
                adaptiveRings: 2,
                adaptiveDepth: 2,
                ..*crowd.getObstacleAvoidanceParams(0)
            };
            crowd.setObstacleAvoidanceParams(0, &medium);
            for &start in world.starts() {
                assert!(crowd.addAgent(spatial(start).as_ptr(), &agent) >= 0);
            }
            Self { crowd, _detour: detour }
        }
    }
}

impl Herd for DtCrowd {
    fn send(&mut self, agent: usize, to: Point) {
        let (mut polygon, mut point, to) = (0, [0.0; 3], spatial(to));
        // SAFETY: each point has three coordinates, and the crowd checks the index.
        unsafe {
            let crowd = &mut *self.crowd;
            let (extents, filter) =
                (crowd.m_agentPlacementHalfExtents.as_ptr(), &crowd.m_filters[0]);
            (*crowd.m_navquery).findNearestPoly(
                to.as_ptr(),
                extents,
                filter,
                &mut polygon,
                point.as_mut_ptr(),
            );
            assert!(crowd.requestMoveTarget(agent as i32, polygon, point.as_ptr()));
        }
    }

    fn step(&mut self) {
        // SAFETY: the crowd is alive, and its debug output is optional.
        unsafe { (*self.crowd).update(STEP, null_mut()) }
    }

    fn position(&self, agent: usize) -> Point {
        // SAFETY: the crowd gives null for an index that it does not have.
        let [x, _, y] = unsafe { (*self.crowd).getAgent(agent as i32).as_ref() }.unwrap().npos;
        [x, y]
    }
}

impl Drop for DtCrowd {
    fn drop(&mut self) {
        // SAFETY: it came from Detour's allocator, and nothing else holds it.
        unsafe { sys::dtFreeCrowd(self.crowd) }
    }
}
