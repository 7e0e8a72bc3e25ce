//! Rows of text in aligned columns.

use comfy_table::{CellAlignment, Table, presets};

/// The first `left` columns are flush left, and the others, which hold numbers, flush right.
pub(crate) fn table<const N: usize>(
    left: usize,
    heading: [&str; N],
    rows: impl IntoIterator<Item = [String; N]>,
) -> String {
    let mut table = Table::new();
    table.load_preset(presets::NOTHING).set_header(heading).add_rows(rows);
    for (index, column) in table.column_iter_mut().enumerate() {
        column.set_padding((0, 2));
        if index >= left {
            column.set_cell_alignment(CellAlignment::Right);
        }
    }
    table.trim_fmt()
}
