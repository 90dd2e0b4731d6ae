//! Flow fields and movement ranges on grids.

use crate::{
    error::{WfResult, guard},
    grid::WfCell,
    map::WfMap,
    objects::{Object, create, read, write},
    pointers::{List, Out, slice},
    query::{Query, WfQuery},
};
use wayfare::grid::{Cell, Field};

/// The cheapest way between each cell of a grid and the nearest of some sources: a flow field
/// towards goals, or the range of a unit.
pub struct WfField(Field);

impl Object for WfField {
    const NAME: &'static str = "field";
}

/// What a field knows of a cell.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct WfFieldCell {
    /// The cell.
    pub cell: WfCell,
    /// The neighbour to step to. On a source, or off the field, it is the cell itself.
    pub next: WfCell,
    /// The cost to the nearest source, or infinity off the field.
    pub cost: f64,
}

impl WfField {
    fn describe(&self, cell: Cell, cost: f64) -> WfFieldCell {
        WfFieldCell { cell: cell.into(), next: self.0.next(cell).unwrap_or(cell).into(), cost }
    }
}

/// Makes a field that holds no cell. Filling it again reuses its memory.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wf_field_create(field: *mut *mut WfField) -> WfResult {
    create(field, || Ok(WfField(Field::new())))
}

/// Covers the cells that cost at most `limit`, which may be infinity, from the nearest source.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wf_field_fill(
    field: *mut WfField,
    grid: *const WfMap,
    sources: *const WfCell,
    source_count: usize,
    limit: f64,
    query: *const WfQuery,
) -> WfResult {
    guard(|| {
        let (sources, query) =
            (slice(sources.cast::<Cell>(), source_count, "sources")?, Query::read(query)?);
        Ok(write(field)?.0.fill_within(grid!(&*read(grid)?), sources, limit, &query.on_grid())?)
    })
}

/// Looks one cell up.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wf_field_at(
    field: *const WfField,
    cell: WfCell,
    found: *mut WfFieldCell,
) -> WfResult {
    guard(|| {
        let (field, cell) = (read(field)?, cell.into());
        Out::new(found, "found")?
            .set(field.describe(cell, field.0.cost(cell).unwrap_or(f64::INFINITY)))
    })
}

/// Lists the cells that a field covers.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn wf_field_cells(
    field: *const WfField,
    cells: *mut WfFieldCell,
    capacity: usize,
    count: *mut usize,
) -> WfResult {
    guard(|| {
        let field = read(field)?;
        List::new(cells, capacity, count)?
            .fill(field.0.cells().map(|(cell, cost)| field.describe(cell, cost)))
    })
}
