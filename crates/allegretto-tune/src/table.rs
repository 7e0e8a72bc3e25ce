//! Rows of text in aligned columns.

/// The first `left` columns are flush left, and the others, which hold numbers, flush right.
pub(crate) fn table<const N: usize>(
    left: usize,
    heading: [&str; N],
    rows: impl IntoIterator<Item = [String; N]>,
) -> String {
    let rows = Vec::from_iter(std::iter::once(heading.map(String::from)).chain(rows));
    let width =
        |column: usize| rows.iter().map(|row| row[column].chars().count()).max().unwrap_or(0);
    let widths: [usize; N] = std::array::from_fn(width);
    let lines = rows.iter().map(|row| {
        let cells = row.iter().zip(widths).enumerate().map(|(column, (cell, width))| {
            let padding = " ".repeat(width - cell.chars().count());
            if column < left { format!("{cell}{padding}") } else { format!("{padding}{cell}") }
        });
        Vec::from_iter(cells).join("  ").trim_end().to_owned()
    });
    Vec::from_iter(lines).join("\n")
}
