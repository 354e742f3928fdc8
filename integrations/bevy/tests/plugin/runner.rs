//! Runs each test in one shared app, since compiling Bevy's shaders is slow. An app cannot leave its thread.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::{LazyLock, mpsc};

use crate::stage::{Stage, plugin};
use crate::validation;

type Job = Box<dyn FnOnce(&mut Option<Stage>) + Send>;

/// Runs `job` on the thread that has the shared stage, while no other test runs, and fails if it logs a complaint.
pub fn alone(job: impl FnOnce(&mut Option<Stage>) + Send + 'static) {
    static JOBS: LazyLock<mpsc::Sender<Job>> = LazyLock::new(|| {
        let (sender, jobs) = mpsc::channel::<Job>();
        let serve = move || {
            let mut stage = None;
            jobs.into_iter().for_each(|job| job(&mut stage));
        };
        std::thread::Builder::new().stack_size(16 << 20).spawn(serve).unwrap();
        sender
    });
    validation::capture_log();
    let (report, outcome) = mpsc::channel();
    let checked = move |stage: &mut Option<Stage>| {
        let outcome = catch_unwind(AssertUnwindSafe(|| job(stage)));
        stage.iter_mut().for_each(Stage::come_to_rest);
        let log = catch_unwind(validation::assert_no_complaints);
        report.send([outcome, log]).unwrap();
    };
    JOBS.send(Box::new(checked)).unwrap();
    let failures = Vec::from_iter(outcome.recv().unwrap().into_iter().filter_map(Result::err).map(|failure| {
        let literal = failure.downcast_ref::<&str>().map(|text| text.to_string());
        literal.or_else(|| failure.downcast_ref::<String>().cloned()).unwrap_or_default()
    }));
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

/// Runs a test on the shared stage, which starts empty.
pub fn on_stage(test: impl FnOnce(&mut Stage) + Send + 'static) {
    alone(|stage| {
        let stage = stage.get_or_insert_with(|| Stage::new(|app, bevy| _ = app.add_plugins((plugin(), bevy))));
        stage.reset();
        test(stage);
        stage.run(2);
    });
}
