//! The Throng sandbox: stress-tests, views and benchmarks crowds. It uses only the engine's public interface.

mod cli;
mod commands;
mod desc;
mod extent;
mod files;
mod film;
mod flags;
mod library;
mod output;
mod plot;
mod random;
mod run;
mod scenery;
mod stage;
mod task;
mod values;
mod window;
mod worlds;

use std::process::ExitCode;

use clap::Parser;
use cli::{Cli, Command};
use commands::{bench, devices, inspect, pose, prepare, scaling, show, simulate, stress};

fn main() -> ExitCode {
    let cli = Cli::parse();
    run::trace::start_logging();
    let outcome = match cli.command.unwrap_or(Command::Crowd(cli.crowd)) {
        Command::Crowd(args) => show::crowd(&args),
        Command::View(args) => show::view(&args),
        Command::Demo(args) => show::demo(&args),
        Command::Run(args) => show::run(&args),
        Command::Simulate(args) => simulate::run(&args),
        Command::Stress(args) => stress::run(&args),
        Command::Compare(args) => stress::compare::run(&args),
        Command::Devices(args) => devices::run(&args),
        Command::Inspect(args) => inspect::run(&args),
        Command::Prepare(args) => prepare::run(&args),
        Command::Pose(args) => pose::run(&args),
        Command::Bench(args) => bench::run(&args),
        #[cfg(feature = "selftest")]
        Command::Selftest(args) => commands::selftest::run(&args),
        #[cfg(not(feature = "selftest"))]
        Command::Selftest(_) => {
            Err(anyhow::anyhow!("this build lacks the feature selftest; `scripts/run selftest` has it"))
        }
        Command::Plot(args) => scaling::run(&args),
    };
    match outcome {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) if error.is::<run::Interrupted>() => {
            eprintln!("{error}");
            // As a shell reports SIGINT.
            ExitCode::from(130)
        }
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        }
    }
}
