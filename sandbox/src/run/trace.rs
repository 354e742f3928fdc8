//! Logs, and `--trace`: the spans of the engine and the sandbox, with the device's passes, in Chrome's trace format.

use std::collections::{HashMap, VecDeque};
use std::path::Path;
use std::sync::{LazyLock, Mutex, OnceLock, PoisonError};
use std::time::Instant;

use anyhow::Result;
use serde_json::{Value, json};
use tracing::field::{Field, Visit};
use tracing::span::{Attributes, Id};
use tracing::{Event, Level, Subscriber};
use tracing_subscriber::filter::{Targets, dynamic_filter_fn};
use tracing_subscriber::layer::{Context, Layer, SubscriberExt};
use tracing_subscriber::registry::LookupSpan;
use tracing_subscriber::util::SubscriberInitExt;

use crate::files;
use crate::output::shown;

/// It raises what is logged to standard error, as in `info` or `throng_sandbox=debug`.
const LOG_VARIABLE: &str = "THRONG_LOG";
/// Each track keeps this many of its newest slices, which on the host is about 10,000 frames.
const MAX_SLICES: usize = 500_000;
/// How fast the two clocks are taken to be able to drift apart.
const DRIFT: f64 = 1e-4;

static START: OnceLock<Instant> = OnceLock::new();
/// The host's track, and then the device's, whose times are on the device's own clock.
static SLICES: LazyLock<Mutex<[VecDeque<Slice>; 2]>> = LazyLock::new(Mutex::default);

#[derive(Clone, Debug, Default)]
struct Slice {
    name: String,
    frame: Option<u64>,
    start_ms: f64,
    ms: f64,
}

impl Visit for Slice {
    fn record_str(&mut self, _: &Field, name: &str) {
        name.clone_into(&mut self.name);
    }

    fn record_u64(&mut self, _: &Field, frame: u64) {
        self.frame = Some(frame);
    }

    fn record_f64(&mut self, field: &Field, value: f64) {
        *(if field.name() == "ms" { &mut self.ms } else { &mut self.start_ms }) = value;
    }

    fn record_debug(&mut self, _: &Field, _: &dyn std::fmt::Debug) {}
}

fn now_ms() -> f64 {
    START.get().map_or(0.0, |start| start.elapsed().as_secs_f64() * 1e3)
}

fn keep(track: usize, slice: Slice) {
    let slices = &mut SLICES.lock().unwrap_or_else(PoisonError::into_inner)[track];
    slices.drain(..slices.len().saturating_sub(MAX_SLICES - 1));
    slices.push_back(slice);
}

/// Keeps spans as slices of the host, and events as slices of the device. Each span is entered once, when it is made.
struct Recorder;

impl<S: Subscriber + for<'a> LookupSpan<'a>> Layer<S> for Recorder {
    fn on_new_span(&self, attributes: &Attributes, id: &Id, context: Context<S>) {
        let mut slice = Slice { name: attributes.metadata().name().to_owned(), start_ms: now_ms(), ..Slice::default() };
        attributes.record(&mut slice);
        if let Some(span) = context.span(id) {
            span.extensions_mut().insert(slice);
        }
    }

    fn on_exit(&self, id: &Id, context: Context<S>) {
        if let Some(slice) = context.span(id).and_then(|span| span.extensions_mut().remove::<Slice>()) {
            keep(0, Slice { ms: now_ms() - slice.start_ms, ..slice });
        }
    }

    fn on_event(&self, event: &Event, _: Context<S>) {
        let mut slice = Slice::default();
        event.record(&mut slice);
        keep(1, slice);
    }
}

pub fn start_logging() {
    let logs = tracing_subscriber::fmt::layer().with_writer(std::io::stderr).without_time().with_target(false);
    let mut levels = Targets::new().with_default(Level::ERROR).with_target("throng", Level::WARN);
    match std::env::var(LOG_VARIABLE).ok().filter(|asked| !asked.is_empty()).map(|asked| asked.parse::<Targets>()) {
        Some(Ok(asked)) => {
            let default = asked.default_level().unwrap_or(Level::ERROR.into());
            levels =
                levels.with_default(default).with_target("throng", default.max(Level::WARN.into())).with_targets(asked);
        }
        Some(Err(error)) => eprintln!("warning: {LOG_VARIABLE} is ignored: {error}"),
        None => (),
    }
    let traced = dynamic_filter_fn(|about, _| {
        START.get().is_some() && about.level() == &Level::TRACE && about.target().starts_with("throng")
    });
    tracing_subscriber::registry().with(logs.with_filter(levels)).with(Recorder.with_filter(traced)).init();
}

pub(super) fn begin() {
    START.get_or_init(Instant::now);
}

/// The device's frames on the host's clock: each as early as is possible without any starting before it was submitted.
/// That is early by the shortest time that the driver took to start one.
fn aligned(host: &[Slice], device: &[Slice]) -> Vec<Vec<Slice>> {
    let submitted = host.iter().filter(|slice| slice.name == "submit").map(|slice| (slice.frame, slice.start_ms));
    let submitted: HashMap<_, _> = submitted.collect();
    let frames = device.chunk_by(|a, b| a.frame == b.frame);
    let mut frames: Vec<_> =
        frames.filter_map(|passes| Some((passes, submitted.get(&passes[0].frame)? - passes[0].start_ms))).collect();
    for _ in 0..2 {
        for at in 1..frames.len() {
            let drift_ms = DRIFT * (frames[at].0[0].start_ms - frames[at - 1].0[0].start_ms).abs();
            frames[at].1 = frames[at].1.max(frames[at - 1].1 - drift_ms);
        }
        frames.reverse();
    }
    let mut end_ms = f64::MIN;
    let mut shift = |pass: &Slice, by_ms: f64| {
        let start_ms = end_ms.max(pass.start_ms + by_ms);
        end_ms = start_ms + pass.ms;
        Slice { start_ms, ..pass.clone() }
    };
    frames.into_iter().map(|(passes, by_ms)| passes.iter().map(|pass| shift(pass, by_ms)).collect()).collect()
}

/// Times are whole nanoseconds, so that rounding cannot make neighbours overlap.
fn event(track: usize, slice: &Slice) -> Value {
    let [start_ns, end_ns] = [slice.start_ms, slice.start_ms + slice.ms].map(|ms| (ms * 1e6).round());
    let args = slice.frame.map_or(json!({}), |frame| json!({ "frame": frame }));
    json!({ "ph": "X", "pid": 1, "tid": track, "name": slice.name, "ts": start_ns / 1e3, "dur": (end_ns - start_ns) / 1e3, "args": args })
}

pub(super) fn save(path: &Path) -> Result<()> {
    let [host, device] = std::mem::take(&mut *SLICES.lock().unwrap_or_else(PoisonError::into_inner)).map(Vec::from);
    let name = |what, track, name| json!({ "ph": "M", "pid": 1, "tid": track, "name": what, "args": { "name": name } });
    let names = [name("process_name", 1, "Throng"), name("thread_name", 1, "host"), name("thread_name", 2, "device")];
    let on_device = aligned(&host, &device).into_iter().flat_map(|passes| {
        let first = &passes[0];
        let last = &passes[passes.len() - 1];
        let whole = Slice { name: "frame".to_owned(), ms: last.start_ms + last.ms - first.start_ms, ..first.clone() };
        [whole].into_iter().chain(passes).map(|slice| event(2, &slice))
    });
    let events = names.into_iter().chain(host.iter().map(|slice| event(1, slice))).chain(on_device);
    let lines = Vec::from_iter(events.map(|event| event.to_string())).join(",\n");
    files::write(path, format!("{{\"displayTimeUnit\": \"ms\", \"traceEvents\": [\n{lines}\n]}}\n").as_bytes())?;
    eprintln!("saved {}", shown(path));
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_frame_that_queued_keeps_its_distance_from_one_that_started_at_once() {
        let slice =
            |name: &str, frame, start_ms| Slice { name: name.to_owned(), frame: Some(frame), start_ms, ms: 8.0 };
        let host = [slice("submit", 0, 10.0), slice("submit", 1, 11.0), slice("submit", 2, 40.0)];
        let device = [slice("skin", 0, 5001.0), slice("skin", 1, 5010.0), slice("skin", 2, 5030.0)];
        let starts: Vec<_> = aligned(&host, &device).iter().map(|passes| passes[0].start_ms.round()).collect();
        assert_eq!(starts, [11.0, 20.0, 40.0]);
    }
}
