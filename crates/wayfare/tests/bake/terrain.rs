//! Heightfields, from gentle to jagged.

use crate::scenes::*;
use wayfare::bake::{Agent, Settings, Shape};

struct Terrain {
    heights: Vec<f32>,
    columns: usize,
    spacing: f32,
}

impl Terrain {
    /// Neighbouring heights differ by up to `roughness` times the spacing, on top of some waves.
    fn new(random: &mut fastrand::Rng, size: f32, roughness: f32) -> Self {
        let spacing = between(random, 0.3, 2.0);
        let (columns, phase) = ((size / spacing) as usize + 2, between(random, 0.0, 6.0));
        let height = |index: usize| {
            let [x, z] = [index % columns, index / columns].map(|place| place as f32 * spacing);
            libm::sinf(x / 4.0 + phase) * libm::cosf(z / 5.0) + roughness * spacing * random.f32()
        };
        Self { heights: (0..columns * columns).map(height).collect(), columns, spacing }
    }

    fn scene(&self, mut scene: Scene) -> Scene {
        let Self { heights, columns, spacing } = self;
        let shape = Shape::Heightfield { heights, columns: *columns, spacing: *spacing };
        scene.level.add(shape, scene.place).unwrap();
        scene
    }

    fn height(&self, x: f32, z: f32) -> f32 {
        let (x, z) = (x / self.spacing, z / self.spacing);
        let at = |east: usize, north: usize| {
            self.heights[(z as usize + north) * self.columns + x as usize + east]
        };
        let (u, v) = (x.fract(), z.fract());
        let side = if u > v { at(1, 0) } else { at(0, 1) };
        at(0, 0) + (side - at(0, 0)) * u.max(v) + (at(1, 1) - side) * u.min(v)
    }
}

#[test]
fn a_thousand_noisy_terrains_give_sound_meshes() {
    let mut polygons = 0;
    for seed in 0..1000 {
        let mut random = fastrand::Rng::with_seed(seed);
        let roughness = between(&mut random, 0.2, 1.3);
        let far = [0.0, 0.0, 0.0, 3000.0, 100_000.0][seed as usize % 5];
        let place = Scene::placed(between(&mut random, 0.0, 360.0), [far - 3.0, 0.0, -3.0]);
        let scene = Terrain::new(&mut random, 11.0, roughness).scene(place);
        let agent = Agent {
            step: between(&mut random, 0.1, 0.6),
            ..with_radius(between(&mut random, 0.3, 0.6))
        };
        let mesh = scene.bake_with(Settings { tile_size: Some(8.0), ..agent.into() }).mesh;
        assert_sound(&mesh, &format!("seed {seed}"));
        polygons += mesh.surface().polygons().len();
    }
    assert!(polygons > 20_000, "{polygons}");
}

#[test]
fn the_surface_stays_within_a_tenth_of_the_ground() {
    for seed in 0..60 {
        let mut random = fastrand::Rng::with_seed(seed);
        let roughness = between(&mut random, 0.0, 0.8);
        let terrain = Terrain::new(&mut random, 20.0, roughness);
        let scene = terrain.scene(Scene::placed(0.0, [-7.0, 0.0, -9.0]));
        let mesh = scene.bake();
        let (surface, mut hits) = (mesh.surface(), 0);
        for _ in 0..5000 {
            let [x, z] = [(); 2].map(|()| between(&mut random, 0.0, 20.0));
            let ground = terrain.height(x, z);
            if let Some(height) = surface.height_at(scene.place.apply([x, ground + 1.0, z])) {
                assert!(
                    (height - ground).abs() <= 0.1,
                    "seed {seed}: {height} for {ground} at {x}, {z}"
                );
                hits += 1;
            }
        }
        assert!(hits > 1000, "seed {seed}: {hits}");
    }
}
