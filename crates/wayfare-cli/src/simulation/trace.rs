//! A JSON line for each step.

use anyhow::Result;
use serde::Serialize;
use wayfare::crowd::State;

use crate::files::Draft;

pub struct Trace {
    file: Draft,
    text: Vec<u8>,
}

#[derive(Serialize)]
struct Line<'a> {
    time: f64,
    positions: Vec<&'a [f32]>,
    states: Vec<&'static str>,
}

impl Trace {
    pub fn new(file: Draft) -> Self {
        Self { file, text: Vec::new() }
    }

    pub fn add<const D: usize>(
        &mut self,
        time: f64,
        agents: impl Iterator<Item = ([f32; D], State)>,
    ) -> Result<()> {
        let (positions, states): (Vec<_>, Vec<_>) =
            agents.map(|(position, state)| (position, state.name())).unzip();
        let positions = positions.iter().map(|position| &position[..]).collect();
        self.text.clear();
        serde_json::to_writer(&mut self.text, &Line { time, positions, states })?;
        self.text.push(b'\n');
        self.file.write(&self.text)
    }

    pub fn finish(self) -> Result<()> {
        self.file.finish()
    }
}
