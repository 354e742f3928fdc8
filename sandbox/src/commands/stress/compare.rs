//! `compare`: what differs between two reports, beyond the noise.

use std::cmp::Ordering;
use std::ops::Range;
use std::path::Path;

use anyhow::{Result, bail};
use serde_json::json;

use super::conditions::differences;
use super::report::{Percentiles, Report, Stop, Trial};
use crate::cli::CompareArgs;
use crate::output::{escaped, grouped, print, shown};

/// A part's change must also be this share of the frame.
const SMALLEST_SHARE: f64 = 0.02;

/// A message lists this many of the ways in which two tests differ.
const MAX_DIFFERENCES: usize = 20;

/// `Greater` if it took longer: the medians differ by more than the tolerance, and the middle 80% of each do not overlap.
fn change(a: Percentiles, b: Percentiles, tolerance: f64) -> Ordering {
    let is_over = |a: Percentiles, b: Percentiles| a.p50 > b.p50 * (1.0 + tolerance) && a.p10 > b.p90;
    is_over(b, a).cmp(&is_over(a, b))
}

/// Where the largest crowd of another run would be: from a count that held with room to spare, to one that clearly failed.
fn likely_largest(report: &Report, tolerance: f64) -> Range<f64> {
    let clear = |trial: &&Trial| trial.holds && trial.frame_ms.p90 * (1.0 + tolerance) <= report.budget_ms;
    let over = |trial: &&Trial| !trial.holds && trial.frame_ms.p10 > report.budget_ms * (1.0 + tolerance);
    let end = match (report.trials.iter().find(over), report.stopped_by) {
        (_, Stop::Memory | Stop::Scene) => report.largest.unwrap_or(0) as f64 * (1.03 + tolerance),
        (trial, _) => trial.map_or(f64::INFINITY, |trial| trial.count as f64),
    };
    report.trials.iter().rfind(clear).map_or(-1.0, |trial| trial.count as f64)..end
}

/// How the two tests differ in what was tested. The driver may differ, as Throng itself may: a check is for such changes.
fn differences_of(a: &Report, b: &Report) -> Vec<String> {
    let about = |report: &Report| {
        json!({
            "scene": report.scene,
            "device": report.device,
            "size": format!("{}x{}", report.size[0], report.size[1]),
            "look": report.look,
            "budget_ms": report.budget_ms,
            "percentile": report.percentile,
        })
    };
    let mut lines = differences("", &about(a), &about(b));
    if let (Some(a), Some(b)) = (&a.conditions, &b.conditions) {
        lines.extend(differences("", a, b));
    }
    if lines.len() > MAX_DIFFERENCES {
        let left_out = lines.split_off(MAX_DIFFERENCES).len();
        lines.push(format!("and {left_out} more"));
    }
    lines
}

#[derive(Default)]
struct Comparison {
    lines: Vec<String>,
    /// Why they cannot be held against each other.
    unlike: Vec<String>,
    worse: usize,
    better: usize,
}

impl Comparison {
    fn of(a: &Report, b: &Report, tolerance: f64) -> Self {
        let mut this = Self { lines: differences_of(a, b), ..Self::default() };
        if !this.lines.is_empty() {
            this.unlike.push(format!("they are of different scenes or settings\n  {}", this.lines.join("\n  ")));
        }
        if a.driver != b.driver {
            this.lines.push(format!("driver: {} -> {}", escaped(&a.driver), escaped(&b.driver)));
        }
        if a.conditions.is_none() || b.conditions.is_none() {
            this.lines
                .push("a report has no `conditions`, so the scenes are taken to be as alike as their names".into());
        }
        this.compare_largest(a, b, tolerance);
        let pairs = a.trials.iter().filter_map(|a| Some((a, b.trials.iter().find(|b| b.count == a.count)?)));
        if pairs.clone().next().is_none() {
            this.unlike.push("they have no count in common".to_owned());
        }
        if [a, b].iter().any(|report| report.stopped_by == Stop::Unfinished) {
            this.unlike.push("a search was not finished".to_owned());
        }
        this.lines.push(format!("{:>10}  {:>9}  {:>9}  median frame, ms", "count", "A", "B"));
        pairs.for_each(|(a, b)| this.compare_trials(a, b, tolerance));
        this
    }

    /// Counts a change, of which `Greater` is for the worse, and returns one of these words for it.
    fn count(&mut self, change: Ordering, [worse, better]: [&'static str; 2]) -> &'static str {
        match change {
            Ordering::Greater => {
                self.worse += 1;
                worse
            }
            Ordering::Less => {
                self.better += 1;
                better
            }
            Ordering::Equal => "within the noise",
        }
    }

    fn compare_largest(&mut self, a: &Report, b: &Report, tolerance: f64) {
        let [from, to] = [a, b].map(|report| report.largest.map_or("none".to_owned(), grouped));
        let before = likely_largest(a, tolerance);
        let after = likely_largest(b, tolerance);
        let change = (after.end <= before.start).cmp(&(before.end <= after.start));
        let is_cut = [a, b].iter().any(|report| matches!(report.stopped_by, Stop::Most | Stop::Unfinished));
        let word = if (a.budget_ms, a.percentile) != (b.budget_ms, b.percentile) {
            "for another budget"
        } else if is_cut && change.is_eq() {
            "not comparable, since a search was cut short"
        } else {
            self.count(change, ["FEWER", "more"])
        };
        self.lines.push(format!("largest crowd: {from} -> {to}, {word}"));
    }

    fn compare_trials(&mut self, a: &Trial, b: &Trial, tolerance: f64) {
        let row = |a: f64, b: f64| {
            format!(
                "{a:9.2}  {b:9.2}  {}",
                if a > 0.0 { format!("{:+4.0}%", 100.0 * (b / a - 1.0)) } else { "  new".to_owned() }
            )
        };
        let word = self.count(change(a.frame_ms, b.frame_ms, tolerance), ["SLOWER", "faster"]);
        self.lines.push(format!("{:>10}  {}  {word}", grouped(a.count), row(a.frame_ms.p50, b.frame_ms.p50)));
        for (name, _) in a.parts().chain(b.parts().filter(|(name, _)| a.part(name).is_none())) {
            let [from, to] = [a, b].map(|trial| trial.part(name).unwrap_or_default());
            if change(from, to, tolerance).is_ne() && (to.p50 - from.p50).abs() > SMALLEST_SHARE * a.frame_ms.p50 {
                self.lines.push(format!("{:10}  {}    {}", "", row(from.p50, to.p50), escaped(name)));
            }
        }
    }
}

pub fn run(args: &CompareArgs) -> Result<()> {
    // `--output NAME` wrote `NAME.json`.
    let load = |path: &Path| {
        let with_ending = path.with_added_extension("json");
        Report::load(if with_ending.exists() && !path.is_file() { &with_ending } else { path })
    };
    let a = load(&args.before)?;
    let b = load(&args.after)?;
    let Comparison { lines, unlike, worse, better } = Comparison::of(&a, &b, f64::from(args.tolerance) / 100.0);
    print(|out| {
        lines.iter().try_for_each(|line| writeln!(out, "{line}"))?;
        writeln!(out, "beyond the noise: {worse} worse, {better} better")
    })?;
    let [a, b] = [&args.before, &args.after].map(|path| shown(path));
    match unlike.first() {
        Some(reason) if args.check => bail!("{b} cannot be held against {a}: {reason}"),
        _ if args.check && worse > 0 => bail!("{b} is worse than {a}"),
        _ => Ok(()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn spread([p10, p50, p90]: [f64; 3]) -> Percentiles {
        Percentiles { p10, p50, p90, p95: p90, p99: p90, max: p90 }
    }

    #[test]
    fn a_change_must_pass_both_the_tolerance_and_the_spread() {
        let against = |times| change(spread([9.9, 10.0, 10.1]), spread(times), 0.1);
        assert_eq!([[11.9, 12.0, 12.1], [7.9, 8.0, 8.1]].map(against), [Ordering::Greater, Ordering::Less]);
        assert_eq!([[10.7, 10.8, 10.9], [9.0, 12.0, 15.0]].map(against), [Ordering::Equal; 2]);
    }
}
