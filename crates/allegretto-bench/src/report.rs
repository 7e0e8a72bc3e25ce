//! The results as Markdown, laid out to read well in a terminal too.

use crate::metric::rounded;
use crate::results::Results;
use crate::verdict::{Rank, Verdict};
use crate::workload::Workload;

const LEGEND: &str = "\
Each figure is the median of the rounds, with their range. Lateness is a run's median, and
jitter is that less the run's lowest. CPU is a share of one core, over all threads. Targets use
these medians, but the mean round for keys in time and the worst round for allocations.
";

pub(crate) fn report(workloads: &[Workload], results: &Results, verdicts: &[Verdict]) -> String {
    let mut sections = vec![LEGEND.to_owned()];
    sections.extend(workloads.iter().map(|&workload| figures(workload, results)));
    sections.extend(standings("Push toward", Rank::Push, ["reached", "not yet"], verdicts));
    sections.extend(standings("Must reach", Rank::Must, ["met", "MISSED"], verdicts));

    let musts = verdicts.iter().filter(|verdict| verdict.target.rank == Rank::Must).count();
    let missed = verdicts.iter().filter(|verdict| verdict.fails_the_run()).count();
    sections.push(format!("Targets met: {} of {musts}.\n", musts - missed));
    sections.join("\n")
}

fn figures(workload: Workload, results: &Results) -> String {
    let metrics = results.metrics(workload);
    let headings = metrics.iter().map(|metric| format!("{} ({})", metric.name(), metric.unit()));
    let mut rows = vec![Vec::from_iter(["Contender".into()].into_iter().chain(headings))];
    for &contender in workload.contenders() {
        let cells = metrics.iter().map(|&metric| {
            results.rounds(workload, contender, metric).map_or_else(String::new, |rounds| {
                let [median, lowest, highest] =
                    [rounds.median(), rounds.lowest(), rounds.highest()].map(rounded);
                if lowest == highest { median } else { format!("{median} ({lowest} to {highest})") }
            })
        });
        rows.push([contender.to_string()].into_iter().chain(cells).collect());
    }
    let failures = String::from_iter(workload.contenders().iter().filter_map(|&contender| {
        Some(format!(
            "\nNo figures for \"{contender}\": {}.\n",
            results.failure(workload, contender)?
        ))
    }));
    format!("## {} (`{}`)\n\n{}{failures}", workload.title(), workload.name(), table(&rows))
}

/// `None` if no target has this rank.
fn standings(
    title: &str,
    rank: Rank,
    [yes, no]: [&str; 2],
    verdicts: &[Verdict],
) -> Option<String> {
    let headings = ["Workload", "Contender", "Figure", "Target", "Limit", "Measured", "Verdict"];
    let mut rows = vec![headings.map(String::from).to_vec()];
    for verdict in verdicts.iter().filter(|verdict| verdict.target.rank == rank) {
        let [measured, limit] = verdict.figures();
        rows.push(vec![
            verdict.workload.name(),
            verdict.target.ours.to_string(),
            verdict.target.metric.name().into(),
            verdict.target.rule(),
            limit,
            measured,
            if verdict.is_met() { yes } else { no }.into(),
        ]);
    }
    (rows.len() > 1).then(|| format!("## {title}\n\n{}", table(&rows)))
}

/// The first row holds the headings.
pub(crate) fn table(rows: &[Vec<String>]) -> String {
    let width = |column: usize| rows.iter().map(|row| row[column].chars().count()).max();
    let widths = Vec::from_iter((0..rows[0].len()).filter_map(width));
    let rule = Vec::from_iter(widths.iter().map(|&width| "-".repeat(width)));
    let line = |row: &Vec<String>| {
        let cells = row.iter().zip(&widths).map(|(cell, &width)| format!("| {cell:width$} "));
        cells.collect::<String>() + "|\n"
    };
    [&rows[0], &rule].into_iter().chain(&rows[1..]).map(line).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::contender::Contender;
    use crate::figures::Figures;
    use crate::metric::Metric;
    use crate::targets::targets;

    #[test]
    fn a_report_gives_the_median_with_its_range_and_names_a_miss() {
        let (workload, mut results) = (Workload::Background, Results::default());
        for cpu in [0.3, 0.1, 0.25] {
            results.add(workload, Contender::Background, Figures::from([(Metric::Cpu, cpu)]));
        }
        let verdicts = targets(workload).into_iter().map(|target| target.judge(workload, &results));
        let report = report(&[workload], &results, &Vec::from_iter(verdicts));

        assert!(report.contains("| Our window | 0.250 (0.100 to 0.300) |"), "{report}");
        assert!(report.ends_with("| 0.200 % | 0.250 %  | MISSED  |\n\nTargets met: 0 of 1.\n"));
    }
}
